import type { Api } from "../../api/types";
import { AccountLink, ApplicationLink, NodeLink, QueueLink } from "../../components/links";
import { Status, type Tone } from "../../components/status";
import { column, Table } from "../../components/Table";
import { Time } from "../../components/Time";
import { describeResources, resourcesIn } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { href } from "../../routing/address";

type Event = Api["Event"];

const TONES: Record<Event["level"], Tone> = { detail: "neutral", normal: "neutral", warning: "waiting", error: "bad" };

function Subject({ event: { kind, name } }: { event: Event }) {
  switch (kind) {
    case "application":
      return <ApplicationLink id={name} />;
    case "node":
      return <NodeLink name={name} />;
    case "queue":
      return <QueueLink path={name} />;
    case "user":
    case "group":
      return <AccountLink kind={kind} name={name} />;
    case "pod":
      return <a href={href("events", undefined, { pod: name, level: "detail" })}>{name}</a>;
  }
}

const COLUMNS = [
  column<Event>("Time", "short", ({ at }) => <Time at={at} />),
  column<Event>("About", "text", (event) => (
    <>
      <span className="faint">{capitalised(event.kind)}</span> <Subject event={event} />
    </>
  )),
  column<Event>("What happened", "prose", ({ level, text, resources = {} }) => (
    <>
      {TONES[level] !== "neutral" && <Status tone={TONES[level]}>{capitalised(level)}</Status>} {capitalised(text)}{" "}
      {resourcesIn(resources).some((name) => name !== "pods") && (
        <span className="faint">{describeResources(resources)}</span>
      )}
    </>
  )),
];

export function EventTable({ label, events }: { label: string; events: Event[] }) {
  return (
    <div className="events">
      <Table label={label} columns={COLUMNS} rows={events} rowKey={({ id }) => String(id)} />
    </div>
  );
}
