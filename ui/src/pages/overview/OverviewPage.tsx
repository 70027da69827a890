import type { Answer } from "../../api/client";
import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { mayOpen, useViewer } from "../../api/viewer";
import { Columns, Page, Panel } from "../../components/layout";
import { Gauges } from "../../components/meters";
import { Loaded, Notice } from "../../components/status";
import { WaitingReasons } from "../../components/WaitingReasons";
import { counted, inDisplayOrder } from "../../format/amounts";
import { href } from "../../routing/address";
import { RefusedNotice } from "../configuration/RefusedNotice";
import { QueueLegend, QueueTable } from "../queues/QueueTable";
import { HistoryChart } from "./HistoryChart";
import { SchedulerPanel } from "./SchedulerPanel";

const QUEUES_SHOWN = 12;

function readingsOf(resources: Api["ResourceUse"][]) {
  const byName = new Map(resources.map((use) => [use.name, use]));
  return inDisplayOrder(byName.keys())
    .flatMap((name) => byName.get(name) ?? [])
    .filter(({ capacity, used, pending }) => capacity + used + pending > 0)
    .map(({ name, capacity, ...amounts }) => ({ resource: name, limit: capacity, ...amounts }));
}

function QueuesPanel({ answer }: { answer: Answer<Api["QueuePage"]> | undefined }) {
  const total = answer?.data?.total ?? 0;
  const aside = total > QUEUES_SHOWN ? <a href={href("queues")}>All {counted(total, "queue")}</a> : <QueueLegend />;
  return (
    <Panel title="Who has what" aside={aside}>
      <Loaded answer={answer}>{({ items }) => <QueueTable queues={items} brief />}</Loaded>
    </Panel>
  );
}

function Summary({ overview: { nodes, applications } }: { overview: Api["Overview"] }) {
  const viewer = useViewer();
  return (
    <>
      <a href={href("applications", undefined, { status: "live" })}>
        {counted(applications.Running ?? 0, "running application")}
      </a>{" "}
      on {mayOpen(viewer, "nodes") ? <a href={href("nodes")}>{counted(nodes, "node")}</a> : counted(nodes, "node")}
      {viewer?.listsAllPods === false && ", of all tenants together"}
    </>
  );
}

export function OverviewPage() {
  const answer = usePolled("/api/v1/overview", {});
  const queues = usePolled("/api/v1/queues", { query: { limit: QUEUES_SHOWN } });
  return (
    <Page title="Overview" summary={answer?.data && <Summary overview={answer.data} />}>
      <Loaded answer={answer}>
        {(overview) => (
          <>
            <RefusedNotice reason={overview.refusedConfiguration} />
            {overview.synced && overview.nodes === 0 && (
              <Notice tone="waiting" title="The cluster has no nodes.">
                Pods wait until one joins. <code>kubectl get nodes</code> shows what Kubernetes has.
              </Notice>
            )}
            <Gauges readings={readingsOf(overview.resources)} />
            <Columns
              main={
                <>
                  <HistoryChart samples={overview.history} />
                  <QueuesPanel answer={queues} />
                </>
              }
              side={
                <>
                  <WaitingReasons reasons={overview.waiting} />
                  {/* Last, since a health check can keep the engine from answering for the queues. */}
                  {queues && <SchedulerPanel overview={overview} />}
                </>
              }
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
