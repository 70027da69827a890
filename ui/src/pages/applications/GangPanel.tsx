import type { Api } from "../../api/types";
import { Count } from "../../components/Count";
import { Panel } from "../../components/layout";
import { Members } from "../../components/Members";
import { Key } from "../../components/meters";
import { Status, type Tone } from "../../components/status";
import { column, Table } from "../../components/Table";
import { Duration } from "../../components/Time";
import { describeResources } from "../../format/amounts";

type Gang = Api["Gang"];
type Group = NonNullable<Gang["groups"]>[number];

const PHASES: Record<Gang["phase"], { tone: Tone; text: string }> = {
  forming: { tone: "waiting", text: "Forming" },
  formed: { tone: "accent", text: "Formed" },
  resuming: { tone: "waiting", text: "Timed out, and going on without placeholders" },
  failing: { tone: "bad", text: "Timed out" },
  over: { tone: "neutral", text: "No placeholders left" },
};

function Progress({ group: { members, running, placed } }: { group: Group }) {
  return (
    <Members
      has={running}
      needs={members}
      parts={[
        ["used", running],
        ["borrowed", placed],
      ]}
    />
  );
}

const COLUMNS = [
  column<Group>("Task group", "name", ({ name, size }) => (
    <>
      {name}
      {size && <small>{describeResources(size)} each</small>}
    </>
  )),
  column<Group>("Members running", "meter", (group) => <Progress group={group} />),
  column<Group>("Waiting", "number", ({ waiting }) => <Count value={waiting} waiting />),
  column<Group>("Succeeded", "number", ({ succeeded }) => <Count value={succeeded} />),
  column<Group>("Placeholders", "number", ({ placed }) => <Count value={placed} />),
  column<Group>("Replaced", "number", ({ replaced }) => <Count value={replaced} />),
  column<Group>("Released", "number", ({ timedOut }) => <Count value={timedOut} />),
];

export function GangPanel({ gang: { phase, style, deadline, groups = [] } }: { gang: Gang }) {
  const legend = (
    <div className="legend">
      <Key part="used">Running</Key>
      <Key part="borrowed">Placeholder</Key>
    </div>
  );
  return (
    <Panel title="Gang" aside={legend}>
      <p className="remark gang-phase">
        <Status tone={PHASES[phase].tone}>{PHASES[phase].text}</Status>
        {deadline && (
          <span>
            {phase === "forming" ? "It times out" : "Its placeholders time out"} in <Duration to={deadline} />.
          </span>
        )}
        {phase === "forming" && (
          <span>{style === "hard" ? "It fails if it times out." : "If it times out, its pods are placed singly."}</span>
        )}
      </p>
      <Table label="Task groups" columns={COLUMNS} rows={groups} rowKey={({ name }) => name} />
    </Panel>
  );
}
