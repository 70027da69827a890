import type { Api } from "../../api/types";
import { Panel } from "../../components/layout";
import { column, Table } from "../../components/Table";
import { Time } from "../../components/Time";
import { number } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { EventTable } from "../events/EventTable";
import { Outcome } from "./states";

type EndedPod = Api["EndedPod"];

const NAME = column<EndedPod>("Pod", "name", ({ name }) => name);
const OUTCOME = column<EndedPod>("Outcome", "short", ({ outcome }) => <Outcome outcome={outcome} />);
const DETAIL = column<EndedPod>("Why", "prose", ({ detail }) => capitalised(detail ?? ""));
const TIME = column<EndedPod>("Ended", "short", ({ at }) => <Time at={at} />);
const ENDED_COLUMNS = [NAME, OUTCOME, DETAIL, TIME];
const PREEMPTED_COLUMNS = [NAME, DETAIL, TIME];

function Shown({ items, total }: { items: EndedPod[]; total: number }) {
  if (items.length === total) return null;
  return (
    <span className="faint">
      The latest {number(items.length)} of {number(total)}
    </span>
  );
}

export function EndedPods({ pods: { counts, items } }: { pods: Api["ApplicationDetail"]["endedPods"] }) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  if (total === 0) return null;
  return (
    <Panel title="Ended pods" aside={<Shown items={items} total={total} />}>
      <Table label="Ended pods" columns={ENDED_COLUMNS} rows={items} />
    </Panel>
  );
}

/** The application's record has those that it suffered. The event log adds those under way, and those that it caused. */
export function Preemptions({ detail: { application, preempted, preemptions } }: { detail: Api["ApplicationDetail"] }) {
  const recorded = new Set(preempted.items.map(({ name }) => `${application.namespace}/${name}`));
  const others = preemptions.filter(({ name }) => !recorded.has(name));
  if (preempted.total === 0 && others.length === 0) return null;
  return (
    <Panel title="Preemptions" aside={<Shown {...preempted} />}>
      {preempted.total > 0 && <Table label="Preemptions" columns={PREEMPTED_COLUMNS} rows={preempted.items} />}
      {others.length > 0 && <EventTable label="Preemptions" events={others} />}
    </Panel>
  );
}
