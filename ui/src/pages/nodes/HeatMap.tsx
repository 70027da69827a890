import { useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from "react";
import type { Api } from "../../api/types";
import { useWidth } from "../../components/useWidth";
import { counted, number } from "../../format/amounts";
import { href } from "../../routing/address";
import { describeFullness, gridFor, shadeOf, SHADES, squares, type Shade } from "./heat";

type NodeMap = Api["NodeMap"];

/** Up to this many nodes, each has room for its name. */
const MOST_TILES = 48;

function remarksOn({ cordoned, claimed }: NodeMap, index: number): string[] {
  return [...(cordoned.includes(index) ? ["cordoned"] : []), ...(claimed.includes(index) ? ["claimed"] : [])];
}

function Tiles({ map }: { map: NodeMap }) {
  return (
    <div className="tiles">
      {map.names.map((name, index) => {
        const percent = map.percents[index] ?? -1;
        return (
          <a key={name} href={href("nodes", name)} title={name} className={`shade-${shadeOf(percent)}`}>
            <span>{name}</span>
            <b>{describeFullness(percent)}</b>
            <small>{remarksOn(map, index).join(", ")}</small>
          </a>
        );
      })}
    </div>
  );
}

function byShade(percents: number[]): Map<Shade, number[]> {
  const groups = new Map<Shade, number[]>();
  percents.forEach((percent, index) => {
    const group = groups.get(shadeOf(percent));
    if (group) group.push(index);
    else groups.set(shadeOf(percent), [index]);
  });
  return groups;
}

function Cells({ map }: { map: NodeMap }) {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const count = map.names.length;
  const grid = useMemo(() => gridFor(count, width), [count, width]);
  const [pointed, setPointed] = useState<number>();
  const layers = useMemo(
    () => (
      <>
        {[...byShade(map.percents)].map(([shade, indexes]) => (
          <path key={shade} className={`shade-${shade}`} d={squares(indexes, grid)} />
        ))}
        <path className="cordoned" d={squares(map.cordoned, grid)} />
        <path className="claimed" d={squares(map.claimed, grid, grid.pitch / 5)} />
      </>
    ),
    [map, grid],
  );

  function cellUnder({ currentTarget, clientX, clientY }: MouseEvent): number {
    const { left, top } = currentTarget.getBoundingClientRect();
    return Math.floor((clientY - top) / grid.pitch) * grid.columns + Math.floor((clientX - left) / grid.pitch);
  }

  function open(index: number | undefined): void {
    const name = map.names[index ?? -1];
    if (name) location.hash = href("nodes", name);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter") open(pointed);
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -grid.columns, ArrowDown: grid.columns }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    setPointed(Math.min(count - 1, Math.max(0, (pointed ?? 0) + step)));
  }

  const name = map.names[pointed ?? -1];
  const found = pointed !== undefined && name !== undefined;
  return (
    <div ref={frame} className="cells">
      {width > 0 && (
        <svg
          width={grid.columns * grid.pitch}
          height={grid.rows * grid.pitch}
          role="application"
          aria-label={`A map of ${counted(count, "node")}. The arrow keys move, and Enter opens a node.`}
          tabIndex={0}
          onFocus={() => setPointed(pointed ?? 0)}
          onKeyDown={onKeyDown}
          onMouseMove={(event) => setPointed(cellUnder(event))}
          onMouseLeave={() => setPointed(undefined)}
          onClick={(event) => open(cellUnder(event))}
        >
          {layers}
          {found && <path className="pointed" d={squares([pointed], grid)} />}
        </svg>
      )}
      <output>
        {found ? (
          <>
            <strong>{name}</strong>{" "}
            {[describeFullness(map.percents[pointed] ?? -1), ...remarksOn(map, pointed)].join(", ")}
          </>
        ) : (
          "One cell a node, by name. Point at one, or use the arrow keys."
        )}
      </output>
    </div>
  );
}

function Legend({ map }: { map: NodeMap }) {
  const groups = byShade(map.percents);
  const entries = [
    ...SHADES.map(({ name, upTo, label }) => ({
      look: `shade-${name}`,
      label: upTo > 0 && upTo <= 100 ? `≤ ${label}` : label,
      nodes: groups.get(name)?.length ?? 0,
      always: name !== "over",
    })),
    { look: "shade-lacking", label: "Has none", nodes: groups.get("lacking")?.length ?? 0, always: false },
    ...(map.names.length > MOST_TILES
      ? [
          { look: "cordoned", label: "Cordoned", nodes: map.cordoned.length, always: false },
          { look: "claimed", label: "Claimed", nodes: map.claimed.length, always: false },
        ]
      : []),
  ];
  return (
    <div className="legend">
      {entries
        .filter(({ nodes, always }) => always || nodes > 0)
        .map(({ look, label, nodes }) => (
          <span key={look} className="key" title={counted(nodes, "node")}>
            <i className={look} />
            {label} {nodes > 0 && <b>{number(nodes)}</b>}
          </span>
        ))}
    </div>
  );
}

export function HeatMap({ map }: { map: NodeMap }) {
  if (map.names.length === 0) return null;
  return (
    <figure className="heat-map" aria-label="How full the nodes are">
      {map.names.length > MOST_TILES ? <Cells map={map} /> : <Tiles map={map} />}
      <Legend map={map} />
    </figure>
  );
}
