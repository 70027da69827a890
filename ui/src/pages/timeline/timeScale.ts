import type { Api } from "../../api/types";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

/** How far the chart looks ahead, and the time between its ticks. It looks back a third as far. */
const SPANS = {
  "3m": { title: "3 minutes ahead", ahead: 3 * MINUTE, tick: 30 * SECOND },
  "15m": { title: "15 minutes ahead", ahead: 15 * MINUTE, tick: 5 * MINUTE },
  "1h": { title: "1 hour ahead", ahead: HOUR, tick: 10 * MINUTE },
  "6h": { title: "6 hours ahead", ahead: 6 * HOUR, tick: HOUR },
  "1d": { title: "1 day ahead", ahead: DAY, tick: 4 * HOUR },
  "6d": { title: "6 days ahead", ahead: 6 * DAY, tick: DAY },
  "30d": { title: "30 days ahead", ahead: 30 * DAY, tick: 5 * DAY },
};

export type Span = keyof typeof SPANS;

export const SPAN_TITLES = Object.fromEntries(
  Object.entries(SPANS).map(([span, { title }]) => [span, title]),
) as Record<Span, string>;

/**
 * The shortest span that shows the chosen job's start, or else every planned start, or else half of the known ends.
 */
export function spanFor(timeline: Api["Timeline"], application: string | undefined): Span {
  const bars = timeline.items.flatMap((row) => row.bars);
  const ahead = (times: (Api["TimelineTime"] | undefined)[]) =>
    times.flatMap((time) => (time ? [Date.parse(time.at) - Date.parse(timeline.now)] : [])).sort((a, b) => a - b);
  const isChosen = (job: { application?: string }) => application !== undefined && job.application === application;
  const ends = ahead(bars.map(({ end }) => end));
  const needed =
    ahead(timeline.waiting.items.filter(isChosen).map(({ start }) => start)).at(-1) ??
    ahead(bars.filter(isChosen).map(({ end }) => end)).at(-1) ??
    ahead(bars.filter(({ kind }) => kind === "planned").map(({ start }) => start)).at(-1) ??
    ends[Math.floor(ends.length / 2)] ??
    0;
  return (Object.keys(SPANS) as Span[]).find((span) => needed * 1.1 <= SPANS[span].ahead) ?? "30d";
}

export interface TimeScale {
  now: number;
  /** In percent of the chart's width. A time outside the chart is at its edge. */
  placeOf: (time: number) => number;
  /** From now, in milliseconds. Zero is among them. */
  ticks: number[];
}

export function timeScale(now: number, span: Span): TimeScale {
  const { ahead, tick } = SPANS[span];
  const back = ahead / 3;
  const ticks = [];
  for (let offset = tick - back; offset < ahead; offset += tick) ticks.push(offset);
  return { now, ticks, placeOf: (time) => Math.min(100, Math.max(0, ((time - now + back) * 100) / (back + ahead))) };
}
