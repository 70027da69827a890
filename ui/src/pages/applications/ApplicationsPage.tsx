import { Page } from "../../components/layout";
import { ApplicationList } from "./ApplicationList";

export function ApplicationsPage() {
  return (
    <Page title="Applications" summary="One row a job, from every queue.">
      <ApplicationList />
    </Page>
  );
}
