import { useMemo } from "react";
import type { Api } from "../../api/types";
import { Count } from "../../components/Count";
import { NodeLink } from "../../components/links";
import type { Reading } from "../../components/meterParts";
import { Meter } from "../../components/meters";
import { useResourceColumns } from "../../components/resourceColumns";
import { scarceFirst } from "../../components/scarcity";
import { Tag } from "../../components/status";
import { column, Table } from "../../components/Table";
import { counted, resourcesIn } from "../../format/amounts";
import { describeFullness } from "./heat";

type Node = Api["Node"];

export function nodeReading({ used, foreign, capacity }: Node, resource: string): Reading & { resource: string } {
  return { resource, used: used[resource] ?? 0, foreign: foreign[resource], limit: capacity[resource] ?? 0 };
}

export function StateTags({ states, faulty }: { states: string[]; faulty: boolean }) {
  return states.map((state) => (
    <Tag key={state} tone={faulty ? "bad" : "neutral"}>
      {state}
    </Tag>
  ));
}

export function NodeTags({ node }: { node: Node }) {
  return (
    <>
      <StateTags states={node.states} faulty={node.faulty} />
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
  column<Node>("Full", "number", ({ percent, faulty }) => describeFullness(percent, faulty)),
];

function meter(node: Node, resource: string) {
  return node.capacity[resource] || node.lost[resource] ? <Meter {...nodeReading(node, resource)} /> : null;
}

/** The resource that the list is sorted by, if any, comes first. */
export function NodeTable({ nodes, resource }: { nodes: Node[]; resource: string | undefined }) {
  const offered = resourcesIn(...nodes.flatMap(({ capacity, lost }) => [capacity, lost]));
  const ordered = scarceFirst(offered, nodes, nodeReading);
  const meters = useResourceColumns([...new Set(resource ? [resource, ...ordered] : ordered)], meter);
  const columns = useMemo(() => [NAME, ...meters, ...COUNTS], [meters]);
  return <Table label="Nodes" columns={columns} rows={nodes} rowKey={({ name }) => name} />;
}
