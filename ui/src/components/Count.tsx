import { number } from "../format/amounts";

/** A zero steps back, and pods that wait stand out. */
export function Count({ value = 0, waiting = false }: { value: number | undefined; waiting?: boolean }) {
  if (value === 0) return <span className="faint">0</span>;
  return <span className={waiting ? "demand" : undefined}>{number(value)}</span>;
}
