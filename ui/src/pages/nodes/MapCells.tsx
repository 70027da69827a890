import { useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from "react";
import type { Api } from "../../api/types";
import { useWidth } from "../../components/useWidth";
import { counted } from "../../format/amounts";
import { href } from "../../routing/address";
import type { MappedNode } from "./heat";
import { corners, layOut, spotAfter, spotAt, squares, type MapLayout } from "./mapLayout";
import { domainTitle, levelName } from "./nodeNames";

interface Props {
  map: Api["NodeMap"];
  nodes: MappedNode[];
}

/** By class. A later one covers an earlier one. */
const SHOWN_WHEN_LIT: Record<string, (node: MappedNode) => boolean> = {
  held: ({ held }) => held,
  "shade-cordoned": ({ shade }) => shade === "cordoned",
  "shade-faulty": ({ shade }) => shade === "faulty",
};

function Layers({ map, nodes, layout: { spots, pitch, headings } }: Props & { layout: MapLayout }) {
  const where = (test: (node: MappedNode) => boolean) => spots.filter(({ node }) => nodes[node] && test(nodes[node]));
  return (
    <>
      {headings.map((y, index) => (
        <text key={index} y={y + 18}>
          {domainTitle(map.domains[index]?.name ?? "", map.level)}
        </text>
      ))}
      <g className="unlit">
        {[...new Set(nodes.map(({ shade }) => shade))].map((shade) => (
          <path
            key={shade}
            className={`shade-${shade}`}
            d={squares(
              where((node) => node.shade === shade),
              pitch,
            )}
          />
        ))}
        <path
          className="avoided"
          d={corners(
            where(({ avoided }) => avoided),
            pitch,
          )}
        />
        <path
          className="held"
          d={squares(
            where(({ held }) => held),
            pitch,
            pitch / 5,
          )}
        />
      </g>
      <path
        className="lit"
        d={squares(
          where(({ lit }) => lit),
          pitch,
        )}
      />
      {Object.entries(SHOWN_WHEN_LIT).map(([name, test]) => (
        <path
          key={name}
          className={name}
          d={squares(
            where((node) => node.lit && test(node)),
            pitch,
            pitch / 5,
          )}
        />
      ))}
    </>
  );
}

/** For many nodes: each is one cell, and the one that is pointed at is described below. */
export function MapCells({ map, nodes }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const layout = useMemo(
    () =>
      layOut(
        map.domains.map((domain) => domain.nodes),
        width,
      ),
    [map.domains, width],
  );
  const layers = useMemo(() => <Layers map={map} nodes={nodes} layout={layout} />, [map, nodes, layout]);
  const [pointed, setPointed] = useState<number>();
  const spot = layout.spots.find(({ node }) => node === pointed);

  function nodeUnder({ currentTarget, clientX, clientY }: MouseEvent): number | undefined {
    const { left, top } = currentTarget.getBoundingClientRect();
    return spotAt(layout, clientX - left, clientY - top)?.node;
  }

  function open(index: number | undefined): void {
    const name = map.names[index ?? -1];
    if (name) location.hash = href("nodes", name);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter") open(pointed);
    const from = spot ?? layout.spots[0];
    const next = from && spotAfter(layout, from, event.key);
    if (!next) return;
    event.preventDefault();
    setPointed(next.node);
  }

  const node = spot && nodes[spot.node];
  const domain = spot && map.domains.find((each) => each.nodes.includes(spot.node))?.name;
  const grouped = map.domains.some(({ name }) => name);
  return (
    <div ref={frame} className="cells">
      {width > 0 && (
        <svg
          width={width}
          height={layout.height}
          role="application"
          aria-label={`A map of ${counted(nodes.length, "node")}. The arrow keys move, and Enter opens a node.`}
          tabIndex={0}
          onFocus={() => setPointed(pointed ?? layout.spots[0]?.node)}
          onKeyDown={onKeyDown}
          onMouseMove={(event) => setPointed(nodeUnder(event))}
          onMouseLeave={() => setPointed(undefined)}
          onClick={(event) => open(nodeUnder(event))}
        >
          {layers}
          {spot && <path className="pointed" d={squares([spot], layout.pitch)} />}
        </svg>
      )}
      <output>
        {node ? (
          <>
            <strong>{node.name}</strong>{" "}
            {[node.fullness, node.gpus, ...node.remarks, domain && `in ${domain}`].filter(Boolean).join(", ")}
          </>
        ) : (
          `One cell a node, by ${grouped ? levelName(map.level) : "name"}. Point at one, or use the arrow keys.`
        )}
      </output>
    </div>
  );
}
