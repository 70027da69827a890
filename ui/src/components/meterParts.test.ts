import { expect, test } from "vitest";
import { meterParts, type Reading } from "./meterParts";

const widths = (reading: Reading) => Object.fromEntries(meterParts(reading).parts.map((p) => [p.part, p.percent]));

test("use is split at the guarantee, and demand fills only the room that is left", () => {
  const reading = { used: 6, guaranteed: 4, limit: 10, pending: 50 };
  expect(widths(reading)).toEqual({ used: 40, borrowed: 20, pending: 40 });
  expect(meterParts(reading).mark).toBe(40);
});

test("use beyond a lowered limit is excess", () => {
  expect(widths({ used: 8, limit: 2, pending: 1 })).toEqual({ used: 25, excess: 75 });
  expect(widths({ used: 1, limit: 0 })).toEqual({ excess: 100 });
});

test("without a limit the bar is as long as its parts", () => {
  expect(widths({ used: 1, pending: 3, limit: undefined })).toEqual({ used: 25, pending: 75 });
  expect(widths({ used: 0, limit: undefined })).toEqual({});
});

test("a guarantee beyond the limit is marked at the end", () => {
  expect(meterParts({ used: 0, guaranteed: 20, limit: 10 }).mark).toBe(100);
});
