import type { Part } from "./meterParts";

/** Beyond this, a member is too thin to be drawn by itself. */
const MOST_SLOTS = 40;

/** The part that each slot of a gang is drawn as. `parts` fill the slots in order, and the rest are empty. */
export function memberSlots(members: number, parts: [Part, number][]): (Part | undefined)[] {
  const slots = Math.min(members, MOST_SLOTS);
  return Array.from({ length: slots }, (_, slot) => {
    let member = ((slot + 1) * members) / slots;
    return parts.find(([, count]) => (member -= count) <= 0)?.[0];
  });
}
