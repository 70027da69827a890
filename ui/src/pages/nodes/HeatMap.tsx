import { useMemo } from "react";
import type { Api } from "../../api/types";
import { counted, number } from "../../format/amounts";
import { href } from "../../routing/address";
import { nodesOf, SHADES, type MappedNode, type Shade } from "./heat";
import { MapCells } from "./MapCells";
import { domainTitle, shortNames } from "./nodeNames";

type NodeMap = Api["NodeMap"];

/** Up to this many nodes, each has room for its name. */
const MOST_TILES = 48;

function Tile({ node, label }: { node: MappedNode | undefined; label: string | undefined }) {
  if (!node) return null;
  const looks = [
    `shade-${node.shade}`,
    node.lit ? "lit" : "unlit",
    node.held ? "held" : "",
    node.avoided ? "avoided" : "",
  ];
  return (
    <a href={href("nodes", node.name)} title={node.name} className={looks.join(" ")}>
      <span>{label}</span>
      <b>{node.fullness}</b>
      {node.gpus && <small>{node.gpus}</small>}
      {node.remarks.length > 0 && <small className="remarks">{node.remarks.join(", ")}</small>}
    </a>
  );
}

function Tiles({ map, nodes }: { map: NodeMap; nodes: MappedNode[] }) {
  const labels = shortNames(map.names);
  const grouped = map.domains.some(({ name }) => name);
  return (
    <div className="domains">
      {map.domains.map((domain) => (
        <div key={domain.name} role="group" aria-label={grouped ? domainTitle(domain.name, map.level) : "All nodes"}>
          {grouped && <h3>{domainTitle(domain.name, map.level)}</h3>}
          <div className="tiles">
            {domain.nodes.map((index) => (
              <Tile key={map.names[index]} node={nodes[index]} label={labels[index]} />
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

function Legend({ nodes, application }: { nodes: MappedNode[]; application: string | undefined }) {
  const shaded = (shade: Shade, label: string, always = false) => ({
    look: `shade-${shade}`,
    label,
    count: nodes.filter((node) => node.shade === shade).length,
    always,
  });
  const marked = (look: "avoided" | "held" | "lit", label: string) => ({
    look,
    label,
    count: nodes.filter((node) => node[look]).length,
    always: false,
  });
  const entries = [
    ...SHADES.map(({ name, upTo, label }) =>
      shaded(name, upTo > 0 && upTo <= 100 ? `≤ ${label}` : label, name !== "over"),
    ),
    shaded("lacking", "Has none"),
    shaded("faulty", "Faulty"),
    shaded("cordoned", "Cordoned"),
    marked("avoided", "PreferNoSchedule"),
    marked("held", "Held"),
    marked("lit", application ?? ""),
  ];
  return (
    <div className="legend">
      {entries
        .filter(({ count, always }) => always || count > 0)
        .map(({ look, label, count }) => (
          <span key={look} className="key" title={counted(count, "node")}>
            <i className={look} />
            {label} {count > 0 && <b>{number(count)}</b>}
          </span>
        ))}
    </div>
  );
}

/** The nodes that run `application`, or are held for it, are lit. */
export function HeatMap({ map, application }: { map: NodeMap; application: string | undefined }) {
  const nodes = useMemo(() => nodesOf(map, application), [map, application]);
  if (nodes.length === 0) return null;
  return (
    <figure
      className={nodes.some(({ lit }) => lit) ? "heat-map has-lit" : "heat-map"}
      aria-label="How full the nodes are"
    >
      {nodes.length > MOST_TILES ? <MapCells map={map} nodes={nodes} /> : <Tiles map={map} nodes={nodes} />}
      <Legend nodes={nodes} application={application} />
    </figure>
  );
}
