import { counted, describeAmount } from "../../format/amounts";

/** An amount that is shown beside a different one. It is exact if rounding would make the two read the same. */
export function describeBeside(resource: string, amount: number, other: number): string {
  const rounded = describeAmount(resource, amount);
  if (rounded !== describeAmount(resource, other)) return rounded;
  return counted(amount, "byte") + (resource === "memory" ? "" : ` ${resource}`);
}
