import { expect, test } from "vitest";
import { nodesOf, shadeOf } from "./heat";

test("only an idle node looks idle, and only an overcommitted one is red", () => {
  expect([-1, 0, 1, 100, 101].map(shadeOf)).toEqual(["lacking", "idle", "low", "full", "over"]);
});

test("a fault shows in place of its load, and a job's nodes are lit", () => {
  const nodes = nodesOf(
    {
      resources: [],
      names: ["a", "b", "c", "d"],
      percents: [-1, 0, 50, -1],
      gpus: [0, 0, 8, 0],
      usedGpus: [0, 0, 4, 0],
      cordoned: [],
      claimed: [2, 3],
      states: [
        { node: 0, states: ["8 GPUs lost"], faulty: true },
        { node: 1, states: ["PreferNoSchedule"], faulty: false },
      ],
      levels: [],
      level: "",
      domains: [],
      members: [1],
      heldForMembers: [2],
    },
    "job",
  );
  expect(nodes.map(({ avoided }) => avoided)).toEqual([false, true, false, false]);
  expect(nodes.map(({ shade, fullness, gpus, remarks, lit }) => [shade, fullness, gpus, remarks, lit])).toEqual([
    ["faulty", "–", "", ["8 GPUs lost"], false],
    ["idle", "0%", "", ["PreferNoSchedule", "runs job"], true],
    ["half", "50%", "4 of 8 GPUs", ["held for job"], true],
    ["lacking", "none", "", ["held"], false],
  ]);
});
