import { memo } from "react";
import { Page } from "../components/layout";
import { Empty } from "../components/status";
import { AccountsPage } from "../pages/accounts/AccountsPage";
import { ApplicationPage } from "../pages/applications/ApplicationPage";
import { ApplicationsPage } from "../pages/applications/ApplicationsPage";
import { ConfigurationPage } from "../pages/configuration/ConfigurationPage";
import { EditorPage } from "../pages/configuration/EditorPage";
import { EventsPage } from "../pages/events/EventsPage";
import { NodePage } from "../pages/nodes/NodePage";
import { NodesPage } from "../pages/nodes/NodesPage";
import { OverviewPage } from "../pages/overview/OverviewPage";
import { QueuePage } from "../pages/queues/QueuePage";
import { QueuesPage } from "../pages/queues/QueuesPage";
import { TimelinePage } from "../pages/timeline/TimelinePage";
import { UsagePage } from "../pages/usage/UsagePage";
import { href, type Address } from "../routing/address";

export const CurrentPage = memo(function CurrentPage({ page, subject }: Omit<Address, "query">) {
  switch (page) {
    case "":
      return <OverviewPage />;
    case "queues":
      return subject ? <QueuePage path={subject} /> : <QueuesPage />;
    case "applications":
      return subject ? <ApplicationPage id={subject} /> : <ApplicationsPage />;
    case "nodes":
      return subject ? <NodePage name={subject} /> : <NodesPage />;
    case "timeline":
      return <TimelinePage />;
    case "users":
      return <AccountsPage />;
    case "usage":
      return <UsagePage />;
    case "events":
      return <EventsPage />;
    case "configuration":
      return subject === "editor" ? <EditorPage /> : <ConfigurationPage />;
    default:
      return (
        <Page title="No such page">
          <Empty title="This address leads nowhere">
            Check it for a slip, or go to the <a href={href("")}>overview</a>.
          </Empty>
        </Page>
      );
  }
});
