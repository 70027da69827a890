import { ApplicationLink } from "../../components/links";
import { column, Table } from "../../components/Table";
import { capitalised } from "../../format/causes";
import type { ChartRow, Cursor } from "./chartRows";
import { describeEnd, describeStart, KIND_TITLES } from "./lanes";

type Entry = Cursor & { now: number };

const COLUMNS = [
  column<Entry>("Job", "name", ({ lane }) =>
    lane.application ? <ApplicationLink id={lane.application} /> : lane.title,
  ),
  column<Entry>("Where", "text", ({ row }) => row.kind !== "job" && row.name),
  column<Entry>("State", "short", ({ lane }) => KIND_TITLES[lane.kind]),
  column<Entry>("Size", "text", ({ lane }) => lane.size),
  column<Entry>("Start", "text", ({ lane, now }) => capitalised(describeStart(lane, now))),
  column<Entry>("End", "text", ({ lane, now }) => capitalised(describeEnd(lane, now))),
];

/** The chart in words: a line for each bar. */
export function TimelineTable({ rows, now }: { rows: ChartRow[]; now: number }) {
  const entries = rows.flatMap((row) => row.lanes.map((lane) => ({ row, lane, now })));
  return <Table label="Jobs" columns={COLUMNS} rows={entries} rowKey={({ row, lane }) => `${row.key} ${lane.key}`} />;
}
