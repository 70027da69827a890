import { expect, test } from "vitest";
import { gridFor, shadeOf } from "./heat";

test("only an idle node looks idle, and only an overcommitted one is red", () => {
  expect([-1, 0, 1, 100, 101].map(shadeOf)).toEqual(["lacking", "idle", "low", "full", "over"]);
});

test.each([340, 1200])("5,000 nodes all get a visible cell in %d pixels", (width) => {
  const { pitch, columns, rows } = gridFor(5000, width);
  expect(pitch).toBeGreaterThanOrEqual(6);
  expect(columns * pitch).toBeLessThanOrEqual(width);
  expect(columns * rows).toBeGreaterThanOrEqual(5000);
  expect(rows * pitch).toBeLessThan(600);
});
