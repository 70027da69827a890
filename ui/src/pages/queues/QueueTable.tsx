import { useMemo } from "react";
import type { Api } from "../../api/types";
import { Count } from "../../components/Count";
import type { Reading } from "../../components/meterParts";
import { Key, Meter } from "../../components/meters";
import { useResourceColumns } from "../../components/resourceColumns";
import { scarceFirst } from "../../components/scarcity";
import { Tag } from "../../components/status";
import { column, Table } from "../../components/Table";
import { describeQuota, inDisplayOrder, number, resourcesIn } from "../../format/amounts";
import { href } from "../../routing/address";
import { treeRows, type TreeRow } from "./tree";

type Queue = Api["Queue"];
type Row = TreeRow<Queue>;

export function queueReading(queue: Queue, resource: string): Reading & { resource: string } {
  return {
    resource,
    used: queue.used[resource] ?? 0,
    foreign: queue.foreign?.[resource],
    limit: queue.ceiling[resource],
    guaranteed: queue.guaranteed[resource],
    pending: queue.pending[resource],
  };
}

/** CPU, memory, and whatever these queues use, want or have a quota of. Root's maximum is no quota. */
export function queueResources(queues: Queue[]): string[] {
  const amounts = queues.flatMap((queue) => [queue.used, queue.foreign ?? {}, queue.pending, queue.guaranteed]);
  const capped = queues.flatMap(({ depth, max }) => (depth > 0 ? Object.keys(max) : []));
  return inDisplayOrder(["vcore", "memory", ...resourcesIn(...amounts), ...capped]);
}

export function QueueTags({ queue }: { queue: Queue }) {
  return (
    <>
      {queue.draining && <Tag tone="waiting">draining</Tag>}
      {queue.dynamic && <Tag>dynamic</Tag>}
      {queue.leaf && resourcesIn(queue.preempting).length > 0 && <Tag tone="bad">preempted</Tag>}
    </>
  );
}

export function QueueLegend() {
  return (
    <div className="legend">
      <Key part="used">Used</Key>
      <Key part="guarantee">Guarantee</Key>
      <Key part="borrowed">Beyond it</Key>
      <Key part="pending">Waiting</Key>
    </div>
  );
}

const NAME = column<Row>("Queue", "name", ({ queue, label, guides }) => (
  <div className="branch">
    {guides.map((guide, level) => (
      <i key={level} className={guide} />
    ))}
    <span>
      <a href={href("queues", queue.path)} title={queue.path}>
        {label}
      </a>
      <QueueTags queue={queue} />
    </span>
  </div>
));
const APPLICATIONS = column<Row>("Applications", "number", ({ queue }) => (
  <>
    <Count value={queue.runningApplications} />
    {queue.maxApplications !== undefined && <span className="faint"> / {number(queue.maxApplications)}</span>}
  </>
));
const RUNNING = column<Row>("Running pods", "number", ({ queue }) => <Count value={queue.used.pods} />);
const WAITING = column<Row>("Waiting pods", "number", ({ queue }) => <Count value={queue.waitingPods} waiting />);

function meter({ queue }: Row, resource: string) {
  const reading = queueReading(queue, resource);
  const concerned = reading.used || reading.foreign || reading.pending || reading.guaranteed || resource in queue.max;
  return concerned || resource === "vcore" || resource === "memory" ? <Meter {...reading} /> : null;
}

export function QueueTable({ queues, brief = false }: { queues: Queue[]; brief?: boolean }) {
  const meters = useResourceColumns(scarceFirst(queueResources(queues), queues, queueReading), meter);
  const columns = useMemo(() => [NAME, ...meters, ...(brief ? [] : [APPLICATIONS, RUNNING, WAITING])], [meters, brief]);
  const rows = useMemo(() => treeRows(queues), [queues]);
  const foreign = queues[0]?.foreign;
  return (
    <>
      <Table label="Queues" columns={columns} rows={rows} rowKey={({ queue }) => queue.path} />
      {foreign && (
        <p className="remark">
          The grey part of root is what other schedulers have placed, which is in no queue: {describeQuota(foreign)}.
        </p>
      )}
    </>
  );
}
