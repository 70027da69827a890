import { Fragment, useRef, useState, type KeyboardEvent } from "react";
import { describeDuration, describeTime } from "../../format/time";
import { href } from "../../routing/address";
import { StateTags } from "../nodes/NodeTable";
import { cursorAfter, type ChartRow, type Cursor } from "./chartRows";
import { LaneBar } from "./LaneBar";
import { describeLane, type Lane } from "./lanes";
import type { TimeScale } from "./timeScale";

const LEGEND = {
  "lane-run kind-running": "Running",
  "lane-run kind-backfilled": "Backfilled",
  "lane-run kind-placeholders": "Placeholders",
  "lane-wait kind-planned": "Held",
  "lane-run kind-planned": "Planned",
  "lane-run kind-running end-guesses": "End is a guess",
  "lane-run kind-running end-unknown": "No known end",
  "lane-run kind-foreign": "Other pods",
};

function Axis({ scale: { now, ticks, placeOf } }: { scale: TimeScale }) {
  return (
    <div className="time-axis" aria-hidden>
      {ticks.map((offset) => (
        <span key={offset} className={offset === 0 ? "now" : undefined} style={{ left: `${placeOf(now + offset)}%` }}>
          {offset === 0
            ? `Now ${describeTime(now, now)}`
            : `${offset < 0 ? "−" : "+"}${describeDuration(Math.abs(offset))}`}
        </span>
      ))}
    </div>
  );
}

function RowLabel({ row }: { row: ChartRow }) {
  return (
    <div className="row-label" title={row.name}>
      {row.link ? <a href={row.link}>{row.label}</a> : <span>{row.label}</span>}
      {row.size && <small>{row.size}</small>}
      <StateTags states={row.states} faulty={row.faulty} />
    </div>
  );
}

function open({ application }: Lane): void {
  if (application !== undefined) location.hash = href("applications", application);
}

interface Props {
  rows: ChartRow[];
  scale: TimeScale;
  /** Its bars are lit. */
  application: string | undefined;
}

export function TimelineChart({ rows, scale, application }: Props) {
  const chart = useRef<HTMLDivElement>(null);
  const [keys, setKeys] = useState<{ row: string; lane: string }>();
  const point = (cursor: Cursor | undefined) => setKeys(cursor && { row: cursor.row.key, lane: cursor.lane.key });
  const pointedRow = rows.find(({ key }) => key === keys?.row);
  const pointedLane = pointedRow?.lanes.find(({ key }) => key === keys?.lane);
  const cursor = pointedRow && pointedLane && { row: pointedRow, lane: pointedLane };
  const hasLit = rows.some(({ lanes }) => lanes.some((lane) => application && lane.application === application));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    if (event.key === "Enter" && cursor) open(cursor.lane);
    const next = cursorAfter(rows, cursor, event.key);
    if (!next) return;
    event.preventDefault();
    point(next);
    chart.current?.querySelectorAll(".chart-row")[rows.indexOf(next.row)]?.scrollIntoView({ block: "nearest" });
  }

  const looksOf = (lane: Lane) =>
    [hasLit && (lane.application === application ? "lit" : "unlit"), lane === pointedLane && "pointed"].filter(Boolean);
  return (
    <figure className="time-chart" aria-label="Jobs over time">
      <div className="legend">
        {Object.entries(LEGEND).map(([looks, label]) => (
          <span key={label} className="key">
            <i className={looks} />
            {label}
          </span>
        ))}
      </div>
      <Axis scale={scale} />
      <div
        ref={chart}
        className="chart-rows"
        role="application"
        aria-label="A chart of the jobs. The arrow keys move, and Enter opens a job."
        tabIndex={0}
        onFocus={() => point(cursor ?? cursorAfter(rows, undefined, "ArrowRight"))}
        onKeyDown={onKeyDown}
        onMouseLeave={() => point(undefined)}
      >
        {rows.map((row, index) => (
          <Fragment key={row.key}>
            {row.section !== rows[index - 1]?.section && <h3>{row.section}</h3>}
            <div className={`chart-row of-${row.kind}`} role="group" aria-label={row.name}>
              <RowLabel row={row} />
              <div className={row.faulty && row.kind === "node" ? "row-plot faulty" : "row-plot"}>
                {row.lanes.map((lane) => (
                  <LaneBar
                    key={lane.key}
                    lane={lane}
                    scale={scale}
                    alone={row.kind === "job"}
                    looks={looksOf(lane).join(" ")}
                    onPoint={() => point({ row, lane })}
                    onOpen={() => open(lane)}
                  />
                ))}
              </div>
            </div>
          </Fragment>
        ))}
        <div className="now-line">
          <i style={{ left: `${scale.placeOf(scale.now)}%` }} />
        </div>
      </div>
      <output>
        {cursor ? (
          <>
            <strong>{cursor.lane.title}</strong>
            {cursor.row.kind !== "job" && ` on ${cursor.row.name}`}: {describeLane(cursor.lane, scale.now)}
          </>
        ) : (
          "A bar is as thick as its share of the row. Point at one, or use the arrow keys."
        )}
      </output>
    </figure>
  );
}
