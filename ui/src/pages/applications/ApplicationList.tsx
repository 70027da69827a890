import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Filter, Search, Segments, Select, Toolbar } from "../../components/controls";
import { Count } from "../../components/Count";
import { Panel } from "../../components/layout";
import { AccountLink, ApplicationLink, QueueLink } from "../../components/links";
import { Paged } from "../../components/Paged";
import { Empty, Tag } from "../../components/status";
import { column, Table } from "../../components/Table";
import { Duration } from "../../components/Time";
import { counted, describeResources } from "../../format/amounts";
import { capitalised, CAUSES } from "../../format/causes";
import { useChoice, useListQuery, useParameter } from "../../routing/navigation";
import { PodGroupTag } from "./PodGroupPanel";
import { ApplicationStatus, OUTCOMES } from "./states";

type Application = Api["Application"];

const STATUSES = { live: "Live", waiting: "Waiting", finished: "Finished", failed: "Failed", rejected: "Rejected" };
const KINDS = { "pod-group": "Pod groups" };
const ORDERS = {
  oldest: "Oldest first",
  id: "By ID",
  start: "Soonest start",
  waiting: "Most pods waiting",
  running: "Most pods running",
};

const COLUMNS = [
  column<Application>("Application", "name", ({ id, gangPhase, podGroup, placeholders, reason, ending }) => (
    <>
      <ApplicationLink id={id} />
      {gangPhase && <Tag>{gangPhase === "forming" ? "gang forming" : "gang"}</Tag>}
      {podGroup && <PodGroupTag group={podGroup} />}
      {placeholders > 0 && <Tag>{counted(placeholders, "placeholder")}</Tag>}
      {reason && <small title={reason}>{capitalised(reason)}</small>}
      {ending && ending.outcome !== "Succeeded" && <small title={ending.text}>{capitalised(ending.text)}</small>}
    </>
  )),
  column<Application>("State", "short", (application) => <ApplicationStatus application={application} />),
  column<Application>("Queue", "text", ({ queue, queueIsAbsent }) => (
    <QueueLink path={queue} isAbsent={queueIsAbsent} />
  )),
  column<Application>("User", "text", ({ user }) => <AccountLink name={user} />),
  column<Application>("Uses", "text", ({ used }) => describeResources(used)),
  column<Application>("Running", "number", ({ runningPods }) => <Count value={runningPods} />),
  column<Application>("Waiting", "number", ({ waitingPods }) => <Count value={waitingPods} waiting />),
  column<Application>("Age", "number", ({ submitted }) => <Duration from={submitted} />),
];

/** The applications of one queue, or else of those that the address names. */
export function ApplicationList({ title, queue }: { title?: string; queue?: string }) {
  const filters = {
    status: useChoice("status", STATUSES),
    kind: useChoice("kind", KINDS),
    cause: useChoice("cause", CAUSES),
    outcome: useChoice("outcome", OUTCOMES),
    queue: useParameter("queue"),
    user: useParameter("user"),
    group: useParameter("group"),
  };
  const answer = usePolled("/api/v1/applications", {
    query: { ...useListQuery(), ...filters, ...(queue && { queue }), sort: useChoice("sort", ORDERS) },
  });
  return (
    <Panel title={title}>
      <Toolbar>
        <Search label="Search applications" />
        <Segments parameter="status" label="Status" otherwise="All" choices={STATUSES} />
        <Filter parameter="queue" />
        <Filter parameter="user" />
        <Filter parameter="group" />
        {filters.cause && <Select parameter="cause" label="Waiting for" otherwise="Any reason" choices={CAUSES} />}
        <Select parameter="outcome" label="Outcome" otherwise="Any outcome" choices={OUTCOMES} />
        <Select parameter="kind" label="Kind" otherwise="All kinds" choices={KINDS} />
        <Select parameter="sort" label="Order" otherwise="Newest first" choices={ORDERS} />
      </Toolbar>
      <Paged
        answer={answer}
        filtered={Object.values(filters).some(Boolean)}
        empty={
          <Empty title="No applications yet">
            Submit a pod with <code>schedulerName: yunikorn</code>
            {queue && " and a queue label that leads here"}.
          </Empty>
        }
      >
        {(rows) => <Table label="Applications" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
      </Paged>
    </Panel>
  );
}
