import { expect, test } from "vitest";
import type { Api } from "../../api/types";
import { chartRows, cursorAfter } from "./chartRows";
import { describeLane, describeStart, laneOfWait, lanesOf } from "./lanes";
import { spanFor, timeScale } from "./timeScale";

const at = (minutes: number) => ({ at: new Date(minutes * 60_000).toISOString(), basis: "limits" as const });

function bar(application: string, amount: number, more: Partial<Api["TimelineBar"]> = {}): Api["TimelineBar"] {
  return { kind: "running", application, applications: 1, pods: 1, amount, start: at(-1), ...more };
}

function row(name: string, ...bars: Api["TimelineBar"][]): Api["TimelineRow"] {
  return { name, nodes: 1, faultyNodes: 0, states: [], resource: "nvidia.com/gpu", capacity: 8, bars };
}

function timeline(...items: Api["TimelineRow"][]): Api["Timeline"] {
  return {
    total: items.length,
    items,
    now: at(0).at,
    level: "",
    levels: [],
    resources: [],
    waiting: { total: 0, items: [] },
  };
}

const HELD = row(
  "n1",
  bar("short", 2, { kind: "backfilled", end: at(2) }),
  bar("endless", 2),
  bar("large", 6, { kind: "planned", start: at(10) }),
  bar("long", 4, { end: at(10) }),
);

test("a planned job is drawn over the room that comes free, and not over a job that stays", () => {
  expect(lanesOf(HELD, 0).map(({ title, top, height }) => [title, top, height])).toEqual([
    ["endless", 0, 25],
    ["long", 25, 50],
    ["short", 75, 25],
    ["large", 25, 75],
  ]);
});

test("the jobs of a node that has lost its GPUs stay within its row", () => {
  const lanes = lanesOf({ ...row("n1", bar("a", 4), bar("b", 4)), capacity: 0 }, 0);
  expect(lanes.map(({ top, height }) => top + height)).toEqual([50, 100]);
});

test("the words say what is known of a start and of an end", () => {
  const guessed = bar("b", 1, { end: { ...at(2), basis: "guesses" } });
  const lanes = lanesOf(row("n1", guessed, bar("c", 8, { kind: "planned", start: undefined })), 0);
  expect(lanes.map((lane) => describeLane(lane, 0))).toEqual([
    expect.stringMatching(/^Running; 1 GPU; started at .*; ends at .*, in 2m, by a guess$/),
    "Holds room; 8 GPUs; no known start; no known end",
  ]);
});

test("only a gang, or a single pod, is said to start whole", () => {
  const startOf = (pods: number, isGang: boolean) =>
    describeStart(
      laneOfWait({ application: "a", submitted: at(0).at, pending: { pods }, isGang, holdsNodes: false, start: at(0) }),
      0,
    );
  expect([startOf(1, false), startOf(8, true), startOf(8, false)]).toEqual([
    "planned to start now",
    "planned to start now",
    "first pod planned to start now",
  ]);
});

test("the chart reaches the planned start, or the end of the chosen job", () => {
  expect(spanFor(timeline(HELD), undefined)).toBe("15m");
  expect(spanFor(timeline(HELD), "short")).toBe("3m");
  expect(spanFor(timeline(row("n1", bar("far", 1, { end: at(1e6) }))), undefined)).toBe("30d");
});

test.each(["3m", "15m", "1h", "6h", "1d", "6d", "30d"] as const)("over %s, now is a tick a quarter in", (span) => {
  const { ticks, placeOf } = timeScale(0, span);
  expect(ticks).toContain(0);
  expect([-Infinity, 0, Infinity].map(placeOf)).toEqual([0, 25, 100]);
});

test("the arrow keys reach every job, pass empty rows, and stop at the ends", () => {
  const rows = chartRows(timeline(HELD, row("n2"), row("n3", bar("other", 1))));
  const visited: (string | undefined)[] = [];
  let cursor = cursorAfter(rows, undefined, "ArrowRight");
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowLeft", "ArrowUp"]) {
    cursor = cursorAfter(rows, cursor, key);
    visited.push(cursor?.lane.title);
  }
  expect(visited).toEqual(["endless", "long", "other", "other", "large", "large"]);
});
