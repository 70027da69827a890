import { number } from "../format/amounts";
import { memberSlots } from "./memberSlots";
import type { Part } from "./meterParts";

/** How many of the members that a gang needs it has, as a fraction and as a row of slots. */
export function Members({ has, needs, parts }: { has: number; needs: number; parts: [Part, number][] }) {
  return (
    <div className="meter-cell">
      <div>
        {number(has)}
        <span className="faint"> / {number(needs)}</span>
      </div>
      <div className="slots" aria-hidden>
        {memberSlots(needs, parts).map((part, slot) => (
          <i key={slot} className={part} />
        ))}
      </div>
    </div>
  );
}
