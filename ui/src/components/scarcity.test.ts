import { expect, test } from "vitest";
import type { Reading } from "./meterParts";
import { scarceFirst } from "./scarcity";

const GPU = "nvidia.com/gpu";
const ALL = ["vcore", "memory", "example.com/fpga", "example.com/nic", GPU, "ephemeral-storage"];
const LIGHT = { used: 1, limit: 10 };

function order(...rows: Record<string, Reading>[]): string[] {
  return scarceFirst(ALL, rows, (row, resource) => row[resource] ?? { used: 0, limit: 10 });
}

test("GPUs that are in use lead, however many other resources are", () => {
  const row = Object.fromEntries(ALL.map((name) => [name, LIGHT]));
  expect(order(row).slice(0, 4)).toEqual([GPU, "vcore", "memory", "example.com/fpga"]);
});

test("what one row is short of comes before them", () => {
  const rows: Record<string, Reading>[] = [
    { [GPU]: LIGHT },
    { "ephemeral-storage": { used: 5, foreign: 4, limit: 10 } },
  ];
  expect(order(...rows).slice(0, 4)).toEqual(["ephemeral-storage", GPU, "vcore", "memory"]);
});

test("waiting pods make a resource scarce, also one that no node has", () => {
  expect(order({ "example.com/nic": { used: 0, pending: 1, limit: 0 } })[0]).toBe("example.com/nic");
});

test("an idle cluster starts with CPU and memory", () => {
  expect(order({}).slice(0, 3)).toEqual(["vcore", "memory", GPU]);
});
