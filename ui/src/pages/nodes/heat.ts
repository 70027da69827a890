/** The shades of the heat map, from idle to overcommitted. Each has a class in nodes.css. */
export const SHADES = [
  { name: "idle", upTo: 0, label: "0%" },
  { name: "low", upTo: 25, label: "25%" },
  { name: "half", upTo: 50, label: "50%" },
  { name: "high", upTo: 75, label: "75%" },
  { name: "tight", upTo: 90, label: "90%" },
  { name: "full", upTo: 100, label: "100%" },
  { name: "over", upTo: Infinity, label: "More" },
] as const;

export type Shade = (typeof SHADES)[number]["name"] | "lacking";

export function shadeOf(percent: number): Shade {
  return percent < 0 ? "lacking" : (SHADES.find(({ upTo }) => percent <= upTo)?.name ?? "over");
}

export function describeFullness(percent: number): string {
  return percent < 0 ? "none" : `${percent}%`;
}

export interface Grid {
  /** From one cell to the next, in pixels. */
  pitch: number;
  columns: number;
  rows: number;
}

const [SMALLEST_PITCH, LARGEST_PITCH, WANTED_HEIGHT] = [6, 28, 400];

/** The largest cells that keep the map within a screen, as long as they can still be told apart. */
export function gridFor(cells: number, width: number): Grid {
  for (let pitch = LARGEST_PITCH; ; pitch--) {
    const columns = Math.max(1, Math.floor(width / pitch));
    const rows = Math.ceil(cells / columns);
    if (rows * pitch <= WANTED_HEIGHT || pitch === SMALLEST_PITCH) return { pitch, columns, rows };
  }
}

/** One SVG path for many cells, since thousands of elements would be slow. */
export function squares(indexes: number[], { pitch, columns }: Grid, inset = 0): string {
  const side = pitch - (pitch > 14 ? 2 : 1) - 2 * inset;
  return indexes
    .map((index) => {
      const [x, y] = [(index % columns) * pitch + inset, Math.floor(index / columns) * pitch + inset];
      return `M${x} ${y}h${side}v${side}h${-side}z`;
    })
    .join("");
}
