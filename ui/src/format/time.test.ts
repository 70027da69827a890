import { expect, test } from "vitest";
import { describeDuration, describeTime } from "./time";

test.each([
  [-5, "0s"],
  [59.9, "59s"],
  [60, "1m"],
  [200, "3m 20s"],
  [3605, "1h"],
  [187_200, "2d 4h"],
])("%d seconds are %s", (seconds, text) => {
  expect(describeDuration(seconds * 1000)).toBe(text);
});

test("a time has a date unless it is today's", () => {
  const at = new Date(2026, 2, 5, 0, 7, 9).getTime();
  expect(describeTime(at, new Date(2026, 2, 5, 23).getTime())).toBe("00:07:09");
  expect(describeTime(at, new Date(2026, 2, 6, 0).getTime())).toBe("Mar 5, 00:07:09");
});
