import { useMemo } from "react";
import type { Api } from "../../api/types";
import { Count } from "../../components/Count";
import { NodeLink } from "../../components/links";
import type { Reading } from "../../components/meterParts";
import { Meter } from "../../components/meters";
import { useResourceColumns } from "../../components/resourceColumns";
import { Tag } from "../../components/status";
import { column, Table } from "../../components/Table";
import { counted, resourcesIn } from "../../format/amounts";
import { describeFullness } from "./heat";

type Node = Api["Node"];

export function nodeReading({ used, foreign, capacity }: Node, resource: string): Reading & { resource: string } {
  return { resource, used: used[resource] ?? 0, foreign: foreign[resource], limit: capacity[resource] ?? 0 };
}

export function NodeTags({ node }: { node: Node }) {
  return (
    <>
      {node.cordoned && <Tag>cordoned</Tag>}
      {node.claims > 0 && <Tag tone="waiting">{counted(node.claims, "nominated pod")}</Tag>}
    </>
  );
}

const NAME = column<Node>("Node", "name", (node) => (
  <>
    <NodeLink name={node.name} />
    <NodeTags node={node} />
  </>
));
const COUNTS = [
  column<Node>("Pods", "number", ({ used }) => <Count value={used.pods} />),
  column<Node>("Foreign pods", "number", ({ foreign }) => <Count value={foreign.pods} />),
  column<Node>("Full", "number", ({ percent }) => describeFullness(percent)),
];

function meter(node: Node, resource: string) {
  return node.capacity[resource] ? <Meter {...nodeReading(node, resource)} /> : null;
}

/** The resource that the list is sorted by, if any, comes first. */
export function NodeTable({ nodes, resource }: { nodes: Node[]; resource: string | undefined }) {
  const offered = resourcesIn(...nodes.map(({ capacity }) => capacity));
  const meters = useResourceColumns([...new Set(resource ? [resource, ...offered] : offered)], meter);
  const columns = useMemo(() => [NAME, ...meters, ...COUNTS], [meters]);
  return <Table label="Nodes" columns={columns} rows={nodes} rowKey={({ name }) => name} />;
}
