import type { Api } from "../../api/types";
import { counted, describeAmount } from "../../format/amounts";
import { href } from "../../routing/address";
import { domainTitle, shortNames } from "../nodes/nodeNames";
import { laneOfWait, lanesOf, type Lane } from "./lanes";

/** A waiting job, a node or a domain. */
export interface ChartRow {
  key: string;
  kind: "job" | "node" | "domain";
  /** Rows that agree in this stand under it as one heading. */
  section: string;
  name: string;
  label: string;
  link: string | undefined;
  size: string;
  states: string[];
  faulty: boolean;
  lanes: Lane[];
}

function waitingRows({ total, items }: Api["Timeline"]["waiting"]): ChartRow[] {
  return items.map((job) => ({
    key: `job ${job.application}`,
    kind: "job",
    section: total > items.length ? `Waiting: ${items.length} of ${counted(total, "job")}` : "Waiting",
    name: job.application,
    label: job.application,
    link: href("applications", job.application),
    size: "",
    states: [],
    faulty: false,
    lanes: [laneOfWait(job)],
  }));
}

/** The waiting jobs, and then a row for each node or, with a level, for each of its domains. */
export function chartRows(timeline: Api["Timeline"]): ChartRow[] {
  const { level } = timeline;
  const labels = shortNames(timeline.items.map(({ name }) => name));
  const rows = timeline.items.map((row, index) => {
    const common = {
      key: `row ${row.name}`,
      size: describeAmount(row.resource, row.capacity),
      faulty: row.faultyNodes > 0,
      lanes: lanesOf(row, Date.parse(timeline.now)),
    };
    if (level === "") {
      const [label, link] = [labels[index] ?? row.name, href("nodes", row.name)];
      const section = row.domain ?? "Nodes";
      return { ...common, kind: "node" as const, section, name: row.name, label, link, states: row.states };
    }
    const name = domainTitle(row.name, level);
    return {
      ...common,
      kind: "domain" as const,
      section: "Domains",
      name,
      label: name,
      link: undefined,
      size: `${counted(row.nodes, "node")}, ${common.size}`,
      states: common.faulty ? [`${row.faultyNodes} faulty`] : [],
    };
  });
  return [...waitingRows(timeline.waiting), ...rows];
}

export interface Cursor {
  row: ChartRow;
  lane: Lane;
}

/** Left and right go from job to job, and up and down from row to row. Undefined for any other key. */
export function cursorAfter(rows: ChartRow[], from: Cursor | undefined, key: string): Cursor | undefined {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
  if (step === undefined) return undefined;
  const byRow = key === "ArrowUp" || key === "ArrowDown";
  const stops = rows.flatMap((row) => row.lanes.slice(0, byRow ? 1 : undefined).map((lane) => ({ row, lane })));
  if (!from) return stops[0];
  return stops[stops.findIndex(({ row, lane }) => (byRow ? row === from.row : lane === from.lane)) + step] ?? from;
}
