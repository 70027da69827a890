import type { ReactNode } from "react";
import type { Api } from "../../api/types";
import { ApplicationLink, NodeLink, QueueLink } from "../../components/links";
import { Empty, Status, Tag, type Tone } from "../../components/status";
import { column, Table } from "../../components/Table";
import { Duration, Time } from "../../components/Time";
import { counted, describeResources, number } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { describeDuration } from "../../format/time";
import { describeBeside } from "./excess";

type Plan = Api["ChangePlan"];
type QueueChange = Plan["queues"][number];
type Excess = Plan["overLimit"][number];
type Resubmission = Plan["resubmitted"][number];
type QueueFate = Plan["podsByQueue"][number];
type Pod = Api["PodChange"];

const ACTIONS: Record<QueueChange["action"], { tone: Tone; text: string }> = {
  create: { tone: "good", text: "created" },
  change: { tone: "accent", text: "changed" },
  drain: { tone: "waiting", text: "drains" },
  remove: { tone: "bad", text: "removed" },
};

/** Harm comes first. */
const FATES: Record<Api["Fate"], string> = {
  preempt: "Pods that would be preempted",
  fail: "Pods that would fail",
  wait: "Pods that would be left waiting",
  start: "Pods that would start",
  keep: "Pods that would be spared",
};

const EXCESS_COLUMNS = [
  column<Excess>("Queue", "name", ({ queue }) => <QueueLink path={queue} />),
  column<Excess>("Who", "text", ({ kind, name }) => (kind === "queue" ? "The queue" : `${capitalised(kind)} ${name}`)),
  column<Excess>("Used", "number", ({ resource, used, limit }) => describeBeside(resource, used, limit)),
  column<Excess>("Limit", "number", ({ resource, used, limit }) => describeBeside(resource, limit, used)),
];

function timeUntil(seconds: number): string {
  return seconds === 0 ? "at once" : `in ${describeDuration(seconds * 1000)}`;
}

const POD_COLUMNS = [
  column<Pod>("Pod", "name", ({ namespace, name, placeholder, node, reason }) => (
    <>
      <span className="faint">{namespace}/</span>
      {name}
      {placeholder && <Tag tone="accent">placeholder</Tag>}
      {reason && <small title={reason}>{capitalised(reason)}</small>}
      {!reason && node && (
        <small>
          On <NodeLink name={node} />
        </small>
      )}
    </>
  )),
  column<Pod>("Queue", "text", ({ queue }) => queue ?? "–"),
  column<Pod>("Request", "text", ({ request }) => describeResources(request)),
  column<Pod>("When", "number", ({ fate, otherwise, afterSeconds, otherwiseAfterSeconds = 0 }) => {
    if (afterSeconds === undefined) return "–";
    return capitalised(
      timeUntil(afterSeconds) + (fate === otherwise ? `, not ${timeUntil(otherwiseAfterSeconds)}` : ""),
    );
  }),
];

const QUEUE_FATE_COLUMNS = [
  column<QueueFate>("Queue", "name", ({ queue }) => queue ?? "–"),
  column<QueueFate>("Pods", "number", ({ pods }) => number(pods)),
  column<QueueFate>("Request", "text", ({ request }) => describeResources(request)),
];

/** Past this many pods, the list is too long to see at a glance which queues they are in. */
const FEW_PODS = 5;

const RESUBMISSION_COLUMNS = [
  column<Resubmission>("Application", "name", ({ application }) => <ApplicationLink id={application} />),
  column<Resubmission>("Today", "text", ({ before }) => before ?? "Rejected"),
  column<Resubmission>("After the change", "prose", ({ after, rejection }) => after ?? capitalised(rejection ?? "")),
];

function Part({ title, count, children }: { title: string; count: number; children: ReactNode }) {
  if (count === 0) return null;
  return (
    <section className="plan-part" aria-label={title}>
      <h3>
        {title} <Tag>{number(count)}</Tag>
      </h3>
      {children}
    </section>
  );
}

function Settings({ changes }: { changes: Api["SettingChange"][] }) {
  return changes.map(({ setting, before, after }) => (
    <div key={setting} className="setting-change">
      {setting}: {before !== undefined && <del>{before}</del>} {after !== undefined && <ins>{after}</ins>}
    </div>
  ));
}

function Queue({ change: { queue, action, settings, applications } }: { change: QueueChange }) {
  return (
    <div className="queue-change">
      <strong>{queue}</strong>
      <Tag tone={ACTIONS[action].tone}>{ACTIONS[action].text}</Tag>
      {action === "drain" && (
        <p className="faint">It keeps {counted(applications ?? 0, "application")}, and takes no new one.</p>
      )}
      <Settings changes={settings} />
    </div>
  );
}

function Pods({ plan, fate }: { plan: Plan; fate: Api["Fate"] }) {
  const pods = plan.pods.filter((pod) => pod.fate === fate);
  const count = plan.podCounts[fate] ?? 0;
  return (
    <Part title={FATES[fate]} count={count}>
      {count > FEW_PODS && (
        <Table
          label={FATES[fate].replace("Pods that", "Queues whose pods")}
          columns={QUEUE_FATE_COLUMNS}
          rows={plan.podsByQueue.filter((row) => row.fate === fate)}
        />
      )}
      <Table label={FATES[fate]} columns={POD_COLUMNS} rows={pods} />
      {count > pods.length && (
        <p className="remark">
          The list takes from each queue in turn, and leaves out {number(count - pods.length)}, which{" "}
          <code>alicorn plan --all</code> lists.
        </p>
      )}
    </Part>
  );
}

export function Plan({ plan }: { plan: Plan }) {
  const { asOf, changes, settings, queues, overLimit, resubmitted, notes, horizonSeconds } = plan;
  return (
    <>
      {asOf && (
        <p className="remark">
          For the cluster as it was at <Time at={asOf} />, <Duration from={asOf} /> ago.
        </p>
      )}
      {notes.length > 0 && (
        <ul className="plan-notes waiting">
          {notes.map((note, index) => (
            <li key={index}>{capitalised(note)}</li>
          ))}
        </ul>
      )}
      {changes && plan.pods.length === 0 && (
        <p className="plan-outcome">
          <Status tone="good">No pod is affected now.</Status> None would start, be preempted, fail or be left waiting
          because of this change.
        </p>
      )}
      {!changes && <Empty title="Nothing would change">This file has the same effect as the one in force.</Empty>}
      <Part title="Settings" count={settings.length}>
        <div className="queue-change">
          <Settings changes={settings} />
        </div>
      </Part>
      <Part title="Queues" count={queues.length}>
        {queues.map((change) => (
          <Queue key={change.queue} change={change} />
        ))}
      </Part>
      <Part title="Over a limit" count={overLimit.length}>
        <Table label="Over a limit" columns={EXCESS_COLUMNS} rows={overLimit} />
      </Part>
      {(Object.keys(FATES) as Api["Fate"][]).map((fate) => (
        <Pods key={fate} plan={plan} fate={fate} />
      ))}
      <Part title="Applications that would fare differently if submitted again" count={resubmitted.length}>
        <Table label="Applications placed differently" columns={RESUBMISSION_COLUMNS} rows={resubmitted} />
      </Part>
      <p className="plan-notes">
        It looks {describeDuration(horizonSeconds * 1000)} ahead, and assumes that no pod comes or ends by itself.
      </p>
    </>
  );
}
