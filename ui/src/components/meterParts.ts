/** Amounts of one resource. */
export interface Reading {
  used: number;
  /** The most that may be used. Without one, the bar is as long as its parts. */
  limit: number | undefined;
  guaranteed?: number;
  foreign?: number;
  pending?: number;
}

export type Part = "used" | "borrowed" | "excess" | "foreign" | "pending";

/** The parts of a bar from the left, and the guarantee's mark, in percent of its length. */
export function meterParts({ used, limit, guaranteed, foreign = 0, pending = 0 }: Reading): {
  parts: { part: Part; percent: number }[];
  mark: number | undefined;
} {
  const length = Math.max(used + foreign, limit ?? Math.max(used + foreign + pending, guaranteed ?? 0));
  if (length <= 0) return { parts: [], mark: undefined };
  const allowed = Math.min(used, limit ?? used);
  const own = Math.min(allowed, guaranteed ?? allowed);
  const amounts: [Part, number][] = [
    ["used", own],
    ["borrowed", allowed - own],
    ["excess", used - allowed],
    ["foreign", foreign],
    ["pending", Math.min(pending, length - used - foreign)],
  ];
  return {
    parts: amounts
      .filter(([, amount]) => amount > 0)
      .map(([part, amount]) => ({ part, percent: (amount * 100) / length })),
    mark: guaranteed ? Math.min(100, (guaranteed * 100) / length) : undefined,
  };
}
