import type { Api } from "../../api/types";
import { inDisplayOrder, isInBytes } from "../../format/amounts";

export type UsageRow = Api["Usage"]["rows"][number];

const TITLES = new Map([
  ["vcore", "Core-hours"],
  ["memory", "Memory GiB-hours"],
  ["pods", "Pod-hours"],
  ["nvidia.com/gpu", "GPU-hours"],
]);

export function hoursTitle(resource: string): string {
  return TITLES.get(resource) ?? `${resource} ${isInBytes(resource) ? "GiB-hours" : "hours"}`;
}

/** A resource's name is a tenant's text, and may be that of a property that all objects have. */
export function secondsOf(amounts: Record<string, number>, resource: string): number {
  return (Object.hasOwn(amounts, resource) ? amounts[resource] : undefined) ?? 0;
}

const twoDecimals = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** In the units of `alicorn usage`. Only nothing reads as zero. */
export function describeHours(resource: string, seconds: number): string {
  const perUnit = resource === "vcore" ? 1000 : isInBytes(resource) ? 2 ** 30 : 1;
  const hours = seconds / 3600 / perUnit;
  return hours > 0 && hours < 0.005 ? "<0.01" : twoDecimals.format(hours);
}

/** The resource-seconds of all rows' pods. A resource that only placeholders held has a total of zero. */
export function totalsOf(rows: UsageRow[]): Map<string, number> {
  const totals = new Map<string, number>();
  for (const { resourceSeconds, placeholderSeconds } of rows) {
    for (const resource of Object.keys({ ...resourceSeconds, ...placeholderSeconds })) {
      totals.set(resource, (totals.get(resource) ?? 0) + secondsOf(resourceSeconds, resource));
    }
  }
  return new Map(inDisplayOrder(totals.keys()).map((resource) => [resource, totals.get(resource) ?? 0]));
}

/** By name, as the server has sorted them, or with the largest users of a resource first. */
export function sortedBy(resource: string | undefined, rows: UsageRow[]): UsageRow[] {
  if (resource === undefined) return rows;
  return [...rows].sort((a, b) => secondsOf(b.resourceSeconds, resource) - secondsOf(a.resourceSeconds, resource));
}
