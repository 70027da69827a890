import type { Api } from "../../api/types";
import { Panel } from "../../components/layout";
import { ApplicationLink } from "../../components/links";
import { Status, Tag } from "../../components/status";
import { column, Table } from "../../components/Table";
import { bareAmount, number, resourceTitle } from "../../format/amounts";

type Detail = Api["NodeDetail"];
type Device = Api["Device"];

/** More are no longer counted at a glance. */
const MOST_SLOTS = 64;
const HIDDEN_HOLDERS = "Pods that you may not see";

function Holder({ holder: { pod, application } }: { holder: Api["DeviceHolder"] }) {
  return (
    <span>
      {pod}
      {application && (
        <span className="faint">
          {" of "}
          <ApplicationLink id={application} />
        </span>
      )}
    </span>
  );
}

function Slots({ counts }: { counts: Record<"used" | "free" | "lost", number> }) {
  if (counts.used + counts.free + counts.lost > MOST_SLOTS) return null;
  return (
    <span className="device-slots" aria-hidden>
      {Object.entries(counts).flatMap(([look, count]) =>
        Array.from({ length: count }, (_, index) => <i key={`${look}${index}`} className={look} />),
      )}
    </span>
  );
}

/** Kubernetes says how many of a device plugin's devices a pod has, but not which. */
function ExtendedResource({ node, name, holders }: { node: Api["Node"] } & Detail["extendedResources"][number]) {
  const [allocatable, lost] = [node.capacity[name] ?? 0, node.lost[name] ?? 0];
  const taken = (node.used[name] ?? 0) + (node.foreign[name] ?? 0);
  const free = Math.max(0, allocatable - taken);
  const hidden = holders.reduce((rest, { amount = 0 }) => rest - amount, taken);
  return (
    <div className="device-resource" role="group" aria-label={resourceTitle(name)}>
      <header>
        <h3>{resourceTitle(name)}</h3>
        <Slots counts={{ used: allocatable - free, free, lost }} />
        <span className="faint">
          {bareAmount(name, taken)} in use, {bareAmount(name, free)} free
          {lost > 0 && `, ${bareAmount(name, lost)} lost`}
        </span>
      </header>
      <ul>
        {holders.map((holder) => (
          <li key={holder.pod}>
            <b>{bareAmount(name, holder.amount ?? 0)}</b> <Holder holder={holder} />
          </li>
        ))}
        {hidden > 0 && (
          <li>
            <b>{bareAmount(name, hidden)}</b> <span className="faint">{HIDDEN_HOLDERS}</span>
          </li>
        )}
      </ul>
    </div>
  );
}

function DeviceState({ device: { inUse, usable, tainted } }: { device: Device }) {
  const unused = usable ? <Status tone="neutral">Free</Status> : <Status tone="bad">Unusable</Status>;
  return (
    <>
      {inUse ? <Status tone="accent">In use</Status> : unused}
      {tainted && <Tag tone="bad">tainted</Tag>}
    </>
  );
}

const COLUMNS = [
  column<Device>("Device", "name", ({ name, driver, pool }) => (
    <>
      {name}
      <small>
        {driver}, pool {pool}
      </small>
    </>
  )),
  column<Device>("State", "short", (device) => <DeviceState device={device} />),
  column<Device>("Held by", "prose", ({ inUse, holders }) =>
    inUse && holders.length === 0 ? (
      <span className="faint">A claim with no pod here that you may see</span>
    ) : (
      holders.map((holder, index) => (
        <div key={index}>
          <Holder holder={holder} />
          <small>Claim {holder.claim}</small>
        </div>
      ))
    ),
  ),
];

export function NodeDevices({ detail: { node, extendedResources, devices } }: { detail: Detail }) {
  if (extendedResources.length === 0 && devices.total === 0) return null;
  return (
    <Panel title="Devices">
      {extendedResources.map((resource) => (
        <ExtendedResource key={resource.name} node={node} {...resource} />
      ))}
      {devices.total > 0 && <Table label="Devices" columns={COLUMNS} rows={devices.items} />}
      {devices.total > devices.items.length && (
        <p className="remark">
          These are {number(devices.items.length)} of {number(devices.total)}, with those in use first.
        </p>
      )}
    </Panel>
  );
}
