import { useViewer } from "../../api/viewer";
import { Page } from "../../components/layout";
import { ApplicationList } from "./ApplicationList";

export function ApplicationsPage() {
  const source = useViewer()?.listsAllPods === false ? "the namespaces in which you may list pods" : "every queue";
  return (
    <Page title="Applications" summary={`One row a job, from ${source}.`}>
      <ApplicationList />
    </Page>
  );
}
