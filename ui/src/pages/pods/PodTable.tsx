import { SLOW_POLL_MS, usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { ApplicationLink, NodeLink } from "../../components/links";
import { Loaded, Status, Tag } from "../../components/status";
import { column, Table } from "../../components/Table";
import { Duration } from "../../components/Time";
import { counted, describeResources, number } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { changeQuery, useParameter } from "../../routing/navigation";
import { Explanation } from "./Explanation";

type Pod = Api["Pod"];

const fullName = ({ namespace, name }: Pod) => `${namespace}/${name}`;

const NOMINATIONS: Record<Api["Claim"]["kind"], string> = {
  reservation: "has reserved",
  preemption: "is preempting on",
  swap: "replaces a placeholder on",
};

function Nomination({ of: { kind, node, victims } }: { of: Api["Claim"] }) {
  return (
    <small title={victims.join(", ")}>
      It {NOMINATIONS[kind]} <NodeLink name={node} />
      {victims.length > 0 && `, and waits for ${counted(victims.length, "pod")} to go`}
    </small>
  );
}

function Name({ pod }: { pod: Pod }) {
  return (
    <>
      <span className="faint">{pod.namespace}/</span>
      {pod.name}
      {pod.placeholder && <Tag tone="accent">placeholder</Tag>}
      {pod.taskGroup && <Tag>{pod.taskGroup}</Tag>}
      {pod.foreign && <Tag>foreign</Tag>}
      {pod.claim ? (
        <Nomination of={pod.claim} />
      ) : (
        pod.reason && <small title={pod.reason}>{capitalised(pod.reason)}</small>
      )}
    </>
  );
}

function State({ pod }: { pod: Pod }) {
  const [opened, page] = [useParameter("why") === fullName(pod), useParameter("page")];
  if (pod.state === "running") return <Status tone="accent">Running</Status>;
  if (pod.state === "leaving") {
    return <Status tone={pod.exit === "preempted" ? "bad" : "neutral"}>{capitalised(pod.exit ?? "leaving")}</Status>;
  }
  return (
    <>
      <Status tone="waiting">Waiting</Status>{" "}
      <button
        className="why"
        aria-expanded={opened}
        aria-label={`Why ${pod.name} waits`}
        onClick={() => changeQuery({ why: opened ? undefined : fullName(pod), page }, { replace: true })}
      >
        Why?
      </button>
    </>
  );
}

function WhyPodWaits({ pod: { namespace, name } }: { pod: Pod }) {
  const path = { namespace, name };
  const answer = usePolled("/api/v1/explain/pods/{namespace}/{name}", { path }, { everyMs: SLOW_POLL_MS });
  return <Loaded answer={answer}>{(explanation) => <Explanation explanation={explanation} />}</Loaded>;
}

const NAME = column<Pod>("Pod", "name", (pod) => <Name pod={pod} />);
const STATE = column<Pod>("State", "short", (pod) => <State pod={pod} />);
const NODE = column<Pod>("Node", "text", ({ node }) => <NodeLink name={node} />);
const APPLICATION = column<Pod>("Application", "text", ({ application }) => <ApplicationLink id={application} />);
const REST = [
  column<Pod>("Request", "text", ({ request }) => describeResources(request)),
  column<Pod>("Priority", "number", ({ priority }) => <span className="faint">{number(priority)}</span>),
  column<Pod>("Age", "number", ({ created }) => <Duration from={created} />),
];
const COLUMNS = { application: [NAME, STATE, NODE, ...REST], node: [NAME, STATE, APPLICATION, ...REST] };

/** The pods of an application or a node. An explanation costs the engine time, so only one is open at once. */
export function PodTable({ label, of, pods }: { label: string; of: keyof typeof COLUMNS; pods: Pod[] }) {
  const opened = useParameter("why");
  return (
    <Table
      label={label}
      columns={COLUMNS[of]}
      rows={pods}
      rowKey={(pod) => `${fullName(pod)} ${pod.created}`}
      detail={(pod) => pod.state === "waiting" && fullName(pod) === opened && <WhyPodWaits pod={pod} />}
    />
  );
}
