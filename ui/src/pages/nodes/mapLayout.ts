export interface Spot {
  /** An index into the map's names. */
  node: number;
  x: number;
  y: number;
}

export interface MapLayout {
  /** From one cell to the next, in pixels. */
  pitch: number;
  height: number;
  /** In reading order. */
  spots: Spot[];
  /** Where each domain's name goes. Empty if there are too many domains to name. */
  headings: number[];
}

const [SMALLEST_PITCH, LARGEST_PITCH, WANTED_HEIGHT] = [6, 28, 440];
const MOST_HEADINGS = 12;
const HEADING_HEIGHT = 24;

function layOutAt(domains: number[][], width: number, pitch: number): MapLayout {
  const named = domains.length > 1 && domains.length <= MOST_HEADINGS;
  const gap = domains.length > MOST_HEADINGS ? Math.round(pitch / 3) : 0;
  const layout: MapLayout = { pitch, height: 0, spots: [], headings: [] };
  let [x, y] = [0, 0];
  for (const nodes of domains) {
    if (x > 0 && (named || x + nodes.length * pitch > width)) [x, y] = [0, y + pitch + gap];
    if (named) {
      layout.headings.push(y);
      y += HEADING_HEIGHT;
    }
    for (const node of nodes) {
      if (x > 0 && x + pitch > width) [x, y] = [0, y + pitch];
      layout.spots.push({ node, x, y });
      x += pitch;
    }
    x += gap;
  }
  return { ...layout, height: y + pitch };
}

/**
 * The largest cells that keep the map within a screen, as long as they can still be told apart. A few domains get a
 * heading each. Many follow each other like words, with a gap between them.
 */
export function layOut(domains: number[][], width: number): MapLayout {
  for (let pitch = LARGEST_PITCH; ; pitch--) {
    const layout = layOutAt(domains, width, pitch);
    if (layout.height <= WANTED_HEIGHT || pitch === SMALLEST_PITCH) return layout;
  }
}

export function spotAt({ spots, pitch }: MapLayout, x: number, y: number): Spot | undefined {
  return spots.find((spot) => x >= spot.x && x < spot.x + pitch && y >= spot.y && y < spot.y + pitch);
}

/** Where an arrow key leads. Undefined for any other key. */
export function spotAfter({ spots }: MapLayout, from: Spot, key: string): Spot | undefined {
  const nearestOnLine = (y: number | undefined) =>
    spots.filter((spot) => spot.y === y).sort((a, b) => Math.abs(a.x - from.x) - Math.abs(b.x - from.x))[0] ?? from;
  switch (key) {
    case "ArrowLeft":
      return spots[spots.indexOf(from) - 1] ?? from;
    case "ArrowRight":
      return spots[spots.indexOf(from) + 1] ?? from;
    case "ArrowUp":
      return nearestOnLine(spots.filter(({ y }) => y < from.y).at(-1)?.y);
    case "ArrowDown":
      return nearestOnLine(spots.find(({ y }) => y > from.y)?.y);
    default:
      return undefined;
  }
}

function sideOf(pitch: number): number {
  return pitch - (pitch > 14 ? 2 : 1);
}

/** One SVG path for many cells, since thousands of elements would be slow. */
export function squares(spots: Spot[], pitch: number, inset = 0): string {
  const side = sideOf(pitch) - 2 * inset;
  return spots.map(({ x, y }) => `M${x + inset} ${y + inset}h${side}v${side}h${-side}z`).join("");
}

/** Likewise, for the upper left half of each cell. */
export function corners(spots: Spot[], pitch: number): string {
  return spots.map(({ x, y }) => `M${x} ${y}h${sideOf(pitch)}L${x} ${y + sideOf(pitch)}z`).join("");
}
