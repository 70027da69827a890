import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { mayOpen, useViewer } from "../../api/viewer";
import { Columns, Page } from "../../components/layout";
import { Gauges } from "../../components/meters";
import { Loaded, Notice } from "../../components/status";
import { WaitingReasons } from "../../components/WaitingReasons";
import { counted, inDisplayOrder } from "../../format/amounts";
import { href } from "../../routing/address";
import { RefusedNotice } from "../configuration/RefusedNotice";
import { FirstQueues } from "../queues/FirstQueues";
import { HistoryChart } from "./HistoryChart";
import { SchedulerPanel } from "./SchedulerPanel";

function readingsOf(resources: Api["ResourceUse"][]) {
  const byName = new Map(resources.map((use) => [use.name, use]));
  return inDisplayOrder(byName.keys())
    .flatMap((name) => byName.get(name) ?? [])
    .filter(({ capacity, used, foreign, pending }) => capacity + used + foreign + pending > 0)
    .map(({ name, capacity, ...amounts }) => ({ resource: name, limit: capacity, ...amounts }));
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
                  {/* The last sample is the present, whose counts are too low while the cluster is being listed. */}
                  <HistoryChart samples={overview.synced ? overview.history : overview.history.slice(0, -1)} />
                  <FirstQueues title="Who has what" queues={overview.queues} />
                </>
              }
              side={
                <>
                  <WaitingReasons reasons={overview.waiting} />
                  <SchedulerPanel overview={overview} />
                </>
              }
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
