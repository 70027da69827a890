import { assert, expect, test } from "vitest";
import { layOut, spotAfter, spotAt } from "./mapLayout";

function domainsOf(count: number, size: number): number[][] {
  return Array.from({ length: count }, (_, domain) => Array.from({ length: size }, (_, node) => domain * size + node));
}

test.each([
  [340, 1, 600],
  [1200, 1, 600],
  [1200, 10, 600],
  [1200, 1250, 600],
  [340, 1250, 900],
])("5,000 nodes each get a visible cell of their own in %d pixels and %d domains", (width, domains, tallest) => {
  const { pitch, height, spots } = layOut(domainsOf(domains, 5000 / domains), width);
  expect(pitch).toBeGreaterThanOrEqual(6);
  expect(Math.max(...spots.map(({ x }) => x + pitch))).toBeLessThanOrEqual(width);
  expect(new Set(spots.map(({ x, y }) => `${x} ${y}`)).size).toBe(5000);
  expect(height).toBeLessThan(tallest);
});

test("a domain that fits a line is never split", () => {
  const { spots } = layOut(domainsOf(100, 7), 500);
  for (const { node, y } of spots) expect(y).toBe(spots[node - (node % 7)]?.y);
});

test("the arrow keys cross from one domain to the next, and a heading is no node", () => {
  const layout = layOut([[4, 2, 0], [1]], 500);
  const last = layout.spots[2];
  assert(last);
  const moves = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "a"].map(
    (key) => spotAfter(layout, last, key)?.node,
  );
  expect(moves).toEqual([2, 1, 0, 1, undefined]);
  expect([spotAt(layout, 1, 1)?.node, spotAt(layout, last.x, last.y)?.node]).toEqual([undefined, 0]);
});
