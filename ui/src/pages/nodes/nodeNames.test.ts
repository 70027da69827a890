import { expect, test } from "vitest";
import { shortNames } from "./nodeNames";

test("a DNS suffix goes, and the end that tells nodes apart stays", () => {
  expect(shortNames(["ip-10-0-1-23.eu-west-1.compute.internal", "gke-prod-gpu-pool-1a2b3c4d-x7k2"])).toEqual([
    "ip-10-0-1-23",
    "gke-prod-gpu-pool-1a2b3c4d-x7k2",
  ]);
});

test.each([[["gpu1.east.example", "gpu1.west.example"]], [["gpu1", "gpu1.example"]], [["10.0.1.23"]], [["node.7"]]])(
  "%j stay whole",
  (names) => expect(shortNames(names)).toEqual(names),
);
