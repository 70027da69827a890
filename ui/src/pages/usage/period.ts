/** Whole days in UTC, as YYYY-MM-DD. As in `alicorn usage`, the period ends where the day `to` begins. */
export interface Period {
  from?: string | undefined;
  to?: string | undefined;
}

const DAY_MS = 86_400_000;

function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** Undefined for a text that is no day. */
export function addDays(day: string | undefined, count: number): string | undefined {
  const midnight = day !== undefined && /^\d{4}-\d\d-\d\d$/.test(day) ? Date.parse(day) : NaN;
  return Number.isNaN(midnight) || dayOf(midnight) !== day ? undefined : dayOf(midnight + count * DAY_MS);
}

export function isReversed({ from, to }: Period): boolean {
  const [first, last] = [addDays(from, 0), addDays(to, -1)];
  return first !== undefined && last !== undefined && first > last;
}

/** The usual periods, by their titles. */
export function usualPeriods(now: number): Record<string, Period> {
  const today = new Date(now);
  const firstOfMonth = (monthsAgo: number) => dayOf(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - monthsAgo));
  return {
    "All on record": {},
    Today: { from: dayOf(now) },
    "Last 7 days": { from: dayOf(now - 6 * DAY_MS) },
    "Last 30 days": { from: dayOf(now - 29 * DAY_MS) },
    "This month": { from: firstOfMonth(0) },
    "Last month": { from: firstOfMonth(1), to: firstOfMonth(0) },
  };
}

/** "2026-11-01 12:00:05" */
export function describeUtc(at: string): string {
  return at.slice(0, 19).replace("T", " ");
}
