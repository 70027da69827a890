import type { Api } from "../api/types";

const GPU = "nvidia.com/gpu";
const NOUNS = new Map([
  ["vcore", "core"],
  ["pods", "pod"],
  ["applications", "application"],
  [GPU, "GPU"],
]);
const TITLES = new Map([
  ["vcore", "CPU"],
  ["memory", "Memory"],
  ["pods", "Pods"],
  ["applications", "Applications"],
  [GPU, "GPUs"],
]);

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

export function number(value: number): string {
  return numbers.format(value);
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** How bytes lose their third decimal. What is lacking is rounded up, as in the server's sentences. */
type Rounding = (value: number) => number;

function bytes(amount: number, round: Rounding): string {
  let [value, suffix] = [amount, ""];
  for (const larger of ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
    if (Math.abs(value) < 1024) break;
    [value, suffix] = [value / 1024, larger];
  }
  return suffix ? `${round(value * 100) / 100}${suffix}` : counted(amount, "byte");
}

export function isInBytes(resource: string): boolean {
  return resource === "memory" || resource === "ephemeral-storage" || resource.startsWith("hugepages-");
}

/** GPUs, partitions of them, and other accelerators, but not their memory or cores. The server has the same rule. */
export function isGpu(resource: string): boolean {
  return !/mem|core/.test(resource) && /gpu|\/mig|\/(tpu|neuron|gaudi)$/.test(resource);
}

/** An amount where a heading already names the resource: "1.5", "4Gi". */
export function bareAmount(resource: string, amount: number, round: Rounding = Math.round): string {
  if (isInBytes(resource) && amount !== 0) return bytes(amount, round);
  return number(resource === "vcore" ? amount / 1000 : amount);
}

/** An amount that stands alone, in the command line's units: "1.5 cores", "4Gi", "2 example.com/fpga". */
export function describeAmount(resource: string, amount: number, round: Rounding = Math.round): string {
  const noun = NOUNS.get(resource);
  if (noun) return counted(resource === "vcore" ? amount / 1000 : amount, noun);
  return resource === "memory" ? bytes(amount, round) : `${bareAmount(resource, amount, round)} ${resource}`;
}

export function resourceTitle(resource: string): string {
  return TITLES.get(resource) ?? resource;
}

function rank(resource: string): number {
  if (resource === "vcore") return 0;
  if (resource === "memory") return 1;
  if (resource === "pods") return 4;
  return isInBytes(resource) ? 3 : 2;
}

/** Each name once: CPU, memory, devices, storage, and pods last. */
export function inDisplayOrder(resources: Iterable<string>): string[] {
  return [...new Set(resources)].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b, "en"));
}

/** The resources of which some of these has any. */
export function resourcesIn(...amounts: Api["Resources"][]): string[] {
  return inDisplayOrder(amounts.flatMap((each) => Object.keys(each).filter((name) => each[name] !== 0)));
}

function describe(amounts: Api["Resources"], resources: string[], round?: Rounding): string {
  return resources.map((name) => describeAmount(name, amounts[name] ?? 0, round)).join(", ") || "–";
}

/** What pods use or ask for. Their number is shown elsewhere. */
export function describeResources(amounts: Api["Resources"] = {}, round?: Rounding): string {
  return describe(
    amounts,
    resourcesIn(amounts).filter((name) => name !== "pods"),
    round,
  );
}

/** A limit, in which a zero and a number of pods both matter. */
export function describeQuota(amounts: Api["Resources"], round?: Rounding): string {
  return describe(amounts, inDisplayOrder(Object.keys(amounts)), round);
}

/** Rounded down, so that 100% means full; but only nothing is 0%. */
export function describeShare(part: number, whole: number): string {
  if (whole <= 0) return "–";
  const percent = part === whole ? 100 : Math.floor((part * 100) / whole);
  return percent === 0 && part > 0 ? "<1%" : `${number(percent)}%`;
}
