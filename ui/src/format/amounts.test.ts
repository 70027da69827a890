import { expect, test } from "vitest";
import { bareAmount, describeAmount, describeQuota, describeResources, describeShare, isGpu } from "./amounts";

test.each([
  ["vcore", 1000, "1 core"],
  ["vcore", 1, "0.001 cores"],
  ["vcore", 80_000_500, "80,000.5 cores"],
  ["memory", 1, "1 byte"],
  ["memory", 1023, "1,023 bytes"],
  ["memory", 1024, "1Ki"],
  ["memory", 1e9, "953.67Mi"],
  ["memory", 2 ** 63, "8Ei"],
  ["nvidia.com/gpu", 2, "2 GPUs"],
  ["hugepages-2Mi", 2 ** 30, "1Gi hugepages-2Mi"],
  ["example.com/fpga", 2048, "2,048 example.com/fpga"],
  ["constructor", 1, "1 constructor"],
])("%s %d is %s", (resource, amount, text) => {
  expect(describeAmount(resource, amount)).toBe(text);
});

test("under a heading, only bytes keep a unit", () => {
  expect([bareAmount("vcore", 1500), bareAmount("memory", 3 << 29), bareAmount("memory", 0)]).toEqual([
    "1.5",
    "1.5Gi",
    "0",
  ]);
});

test("use leaves out pods and zeros, and a quota keeps them", () => {
  const amounts = { pods: 3, "nvidia.com/gpu": 0, memory: 2 ** 30, vcore: 2000 };
  expect(describeResources(amounts)).toBe("2 cores, 1Gi");
  expect(describeQuota(amounts)).toBe("2 cores, 1Gi, 0 GPUs, 3 pods");
  expect(describeResources({ pods: 1 })).toBe("–");
});

test("what is lacking is rounded up, as the server words it", () => {
  const lacking = { memory: 1344 * 2 ** 30 };
  expect([describeResources(lacking), describeResources(lacking, Math.ceil)]).toEqual(["1.31Ti", "1.32Ti"]);
});

test("a share is 100% only when full, and 0% only when empty", () => {
  expect([0, 1, 290, 999, 1000, 1500].map((part) => describeShare(part, 1000))).toEqual([
    "0%",
    "<1%",
    "29%",
    "99%",
    "100%",
    "150%",
  ]);
  expect(describeShare(1, 0)).toBe("–");
});

test("the whole of a fraction is 100%", () => {
  const wholes = Array.from({ length: 1000 }, (_, index) => 28800 + index / 1000);
  expect(new Set(wholes.map((whole) => describeShare(whole, whole)))).toEqual(new Set(["100%"]));
});

test("a partition of a GPU counts as one, and its memory does not", () => {
  expect(["nvidia.com/mig-1g.5gb", "google.com/tpu", "nvidia.com/gpumem", "vcore"].map(isGpu)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
