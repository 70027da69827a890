import type { Api } from "../../api/types";
import { Panel } from "../../components/layout";
import { counted } from "../../format/amounts";
import { href } from "../../routing/address";
import { QueueLegend, QueueTable } from "./QueueTable";

interface Props {
  title: string;
  queues: Api["QueuePage"];
  under?: string;
}

/** The start of the queue tree or of a subtree, with a link to the rest. */
export function FirstQueues({ title, queues: { total, items }, under }: Props) {
  const all = <a href={href("queues", undefined, { under })}>All {counted(total, "queue")}</a>;
  return (
    <Panel title={title} aside={total > items.length ? all : <QueueLegend />}>
      <QueueTable queues={items} brief />
    </Panel>
  );
}
