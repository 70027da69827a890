import { expect, test } from "vitest";
import { describeHours, sortedBy, totalsOf } from "./hours";
import { addDays, usualPeriods } from "./period";

test("days are counted in UTC, across months and years", () => {
  expect(addDays("2026-12-31", 1)).toBe("2027-01-01");
  expect(addDays("2028-03-01", -1)).toBe("2028-02-29");
  for (const bad of [undefined, "", "soon", "2026-02-30", "2026-13-01"]) expect(addDays(bad, 1)).toBeUndefined();
  expect(usualPeriods(Date.parse("2027-01-02T23:59:00Z"))).toMatchObject({
    "Last 7 days": { from: "2026-12-27" },
    "Last month": { from: "2026-12-01", to: "2027-01-01" },
  });
});

test("hours are in the command line's units", () => {
  expect(describeHours("vcore", 1500 * 3600_000)).toBe("1,500.00");
  expect(describeHours("memory", 2 ** 29 * 3600)).toBe("0.50");
  expect(describeHours("nvidia.com/gpu", 1)).toBe("<0.01");
  expect(describeHours("nvidia.com/gpu", 0)).toBe("0.00");
});

test("totals and the order leave placeholders out", () => {
  const rows = [
    { name: "ann", resourceSeconds: { vcore: 1 }, placeholderSeconds: { vcore: 9, constructor: 5 } },
    { name: "bob", resourceSeconds: { vcore: 2 }, placeholderSeconds: {} },
  ] as Parameters<typeof totalsOf>[0];
  expect([...totalsOf(rows)]).toEqual([
    ["vcore", 3],
    ["constructor", 0],
  ]);
  expect(sortedBy("vcore", rows).map(({ name }) => name)).toEqual(["bob", "ann"]);
});
