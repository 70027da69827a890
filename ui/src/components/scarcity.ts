import { inDisplayOrder, isGpu } from "../format/amounts";
import type { Reading } from "./meterParts";

/** From this share of a limit on, a resource counts as scarce. `alicorn nodes` uses the same. */
const SCARCE_SHARE = 0.9;

/** 0 if it is scarce, 1 if it is in demand, and otherwise 2. The steps are coarse, so that columns seldom move. */
function plenty({ used, foreign = 0, pending = 0, limit }: Reading): number {
  const wanted = used + foreign + pending;
  if (wanted <= 0) return 2;
  return limit !== undefined && wanted >= limit * SCARCE_SHARE ? 0 : 1;
}

/**
 * A table's resources: those that some row is short of, then those in use, which always include CPU and memory, and
 * then the rest. GPUs lead within each of the three.
 */
export function scarceFirst<Row>(
  resources: string[],
  rows: Row[],
  readingOf: (row: Row, resource: string) => Reading,
): string[] {
  const rank = (resource: string) => {
    const most = resource === "vcore" || resource === "memory" ? 1 : 2;
    const step = Math.min(most, ...rows.map((row) => plenty(readingOf(row, resource))));
    return 2 * step + (isGpu(resource) ? 0 : 1);
  };
  return inDisplayOrder(resources).sort((a, b) => rank(a) - rank(b));
}
