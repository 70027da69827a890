import type { Api } from "../../api/types";
import { number } from "../../format/amounts";

/** The shades of the heat map, from idle to overcommitted. Each has a class in nodes.css. */
export const SHADES = [
  { name: "idle", upTo: 0, label: "0%" },
  { name: "low", upTo: 25, label: "25%" },
  { name: "half", upTo: 50, label: "50%" },
  { name: "high", upTo: 75, label: "75%" },
  { name: "tight", upTo: 90, label: "90%" },
  { name: "full", upTo: 100, label: "100%" },
  { name: "over", upTo: Infinity, label: "More" },
] as const;

/** A fault or a cordon shows in place of the load, so that a node which cannot work never looks idle. */
export type Shade = (typeof SHADES)[number]["name"] | "lacking" | "faulty" | "cordoned";

export function shadeOf(percent: number): Shade {
  return percent < 0 ? "lacking" : (SHADES.find(({ upTo }) => percent <= upTo)?.name ?? "over");
}

/** A faulty node may have had the resource, so it is not said to have none. */
export function describeFullness(percent: number, faulty: boolean): string {
  if (percent >= 0) return `${percent}%`;
  return faulty ? "–" : "none";
}

export interface MappedNode {
  name: string;
  shade: Shade;
  fullness: string;
  /** As "12 of 16 GPUs". Empty if it has none. */
  gpus: string;
  /** Its state, and whom it is held for. */
  remarks: string[];
  /** It has a PreferNoSchedule taint. */
  avoided: boolean;
  held: boolean;
  /** The chosen application runs here, or will. */
  lit: boolean;
}

/** In the order of the map's names. */
export function nodesOf(map: Api["NodeMap"], application: string | undefined): MappedNode[] {
  const states = new Map(map.states.map((entry) => [entry.node, entry]));
  const cordoned = new Set(map.cordoned);
  const [held, members, heldForMembers] = [new Set(map.claimed), new Set(map.members), new Set(map.heldForMembers)];
  return map.names.map((name, index) => {
    const [percent, state, gpus] = [map.percents[index] ?? -1, states.get(index), map.gpus[index] ?? 0];
    const remarks = [...(state?.states ?? [])];
    if (application && members.has(index)) remarks.push(`runs ${application}`);
    if (application && heldForMembers.has(index)) remarks.push(`held for ${application}`);
    else if (held.has(index)) remarks.push("held");
    const shadeIfSound = cordoned.has(index) ? "cordoned" : shadeOf(percent);
    return {
      name,
      shade: state?.faulty ? "faulty" : shadeIfSound,
      fullness: describeFullness(percent, state?.faulty ?? false),
      gpus: gpus > 0 ? `${number(map.usedGpus[index] ?? 0)} of ${number(gpus)} GPUs` : "",
      remarks,
      avoided: state?.states.includes("PreferNoSchedule") ?? false,
      held: held.has(index),
      lit: members.has(index) || heldForMembers.has(index),
    };
  });
}
