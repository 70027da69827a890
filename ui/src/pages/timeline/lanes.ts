import type { Api } from "../../api/types";
import { counted, describeAmount, describeResources } from "../../format/amounts";
import { describeDuration, describeTime } from "../../format/time";

type Bar = Api["TimelineBar"];
type Time = Api["TimelineTime"];

/** One job's strip across a row of the chart. */
export interface Lane {
  /** Unique within its row, and the same from poll to poll. */
  key: string;
  kind: Bar["kind"] | "waiting";
  application: string | undefined;
  title: string;
  size: string;
  /** In percent of the row's height. */
  top: number;
  height: number;
  /** For a job that waits: from when the wait, or the hold, is drawn. */
  waitsFrom: number | undefined;
  start: Time | undefined;
  /** The start is only that of the first of several pods. */
  startsInPart: boolean;
  end: Time | undefined;
}

const timeOf = (time: Time | undefined) => (time ? Date.parse(time.at) : Number.MAX_SAFE_INTEGER);

function titleOf({ kind, application, applications }: Bar): string {
  if (application !== undefined) return application;
  if (kind === "hidden") return "Pods that you may not see";
  if (kind === "foreign") return "Other schedulers";
  return applications > 0 ? counted(applications, "more job") : "Pods of no application";
}

/**
 * A lane is as thick as its share of the row. Running jobs hang from the top, the last to end first, so that the room
 * which comes free is in one piece below them. Planned jobs stand on the bottom, in that room.
 */
export function lanesOf({ bars, capacity, resource }: Api["TimelineRow"], now: number): Lane[] {
  const running = bars.filter(({ kind }) => kind !== "planned").sort((a, b) => timeOf(b.end) - timeOf(a.end));
  const planned = bars.filter(({ kind }) => kind === "planned").sort((a, b) => timeOf(b.start) - timeOf(a.start));
  const sum = (some: Bar[]) => some.reduce((total, { amount }) => total + amount, 0);
  const whole = Math.max(capacity, sum(running), sum(planned), 1);
  const stack = (some: Bar[], from: number) =>
    some.map((bar, index) => ({
      key: [bar.kind, bar.start?.basis, bar.end?.basis, bar.application].join(" "),
      kind: bar.kind,
      application: bar.application,
      title: titleOf(bar),
      size: describeAmount(resource, bar.amount),
      top: ((from + sum(some.slice(0, index))) * 100) / whole,
      height: (bar.amount * 100) / whole,
      waitsFrom: bar.kind === "planned" ? now : undefined,
      start: bar.start,
      startsInPart: false,
      end: bar.end,
    }));
  return [...stack(running, 0), ...stack(planned, whole - sum(planned))];
}

/** A bar has little room, and of a job that asks for devices those say most. */
function describeDemand(pending: Api["Resources"]): string {
  const devices = Object.entries(pending).filter(([resource]) => resource.includes("/"));
  return describeResources(devices.length > 0 ? Object.fromEntries(devices) : pending);
}

export function laneOfWait(job: Api["TimelineWait"]): Lane {
  const { application, pending, submitted, isGang, holdsNodes, start, end } = job;
  return {
    key: application,
    kind: holdsNodes ? "planned" : "waiting",
    application,
    title: application,
    size: describeDemand(pending),
    top: 0,
    height: 100,
    waitsFrom: Date.parse(submitted),
    start,
    startsInPart: !isGang && (pending.pods ?? 0) > 1,
    end,
  };
}

export const KIND_TITLES: Record<Lane["kind"], string> = {
  running: "Running",
  backfilled: "Backfilled",
  placeholders: "Placeholders",
  planned: "Holds room",
  waiting: "Waiting",
  foreign: "Foreign",
  hidden: "Running",
};

function describeFuture({ at, basis }: Time, now: number): string {
  const left = Date.parse(at) - now;
  const when = left < 1000 ? "now" : `at ${describeTime(Date.parse(at), now)}, in ${describeDuration(left)}`;
  return basis === "guesses" ? `${when}, by a guess` : when;
}

export function describeStart({ kind, waitsFrom, start, startsInPart }: Lane, now: number): string {
  const starts = startsInPart ? "first pod planned to start" : "planned to start";
  if (waitsFrom !== undefined) return start ? `${starts} ${describeFuture(start, now)}` : "no known start";
  return start ? `${kind === "placeholders" ? "placed" : "started"} at ${describeTime(Date.parse(start.at), now)}` : "";
}

export function describeEnd({ kind, end }: Lane, now: number): string {
  if (kind === "hidden") return "";
  return end ? `ends ${describeFuture(end, now)}` : "no known end";
}

/** All that the lane shows but its title. */
export function describeLane(lane: Lane, now: number): string {
  return [KIND_TITLES[lane.kind], lane.size, describeStart(lane, now), describeEnd(lane, now)]
    .filter(Boolean)
    .join("; ");
}
