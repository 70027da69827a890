import { createContext, useContext, type ReactNode } from "react";
import { describeDuration, describeTime, describeTimeInFull } from "../format/time";

/** The scheduler's clock, so that ages are right on a laptop whose own is not. */
export const ServerTime = createContext<string | undefined>(undefined);

function useNow(): number {
  const now = useContext(ServerTime);
  return now ? Date.parse(now) : Date.now();
}

function Stamp({ at, children }: { at: string; children: ReactNode }) {
  return (
    <time dateTime={at} title={describeTimeInFull(Date.parse(at))}>
      {children}
    </time>
  );
}

export function Time({ at }: { at: string }) {
  return <Stamp at={at}>{describeTime(Date.parse(at), useNow())}</Stamp>;
}

/** The time from one moment to another. Either is now unless it is given. */
export function Duration({ from, to }: { from: string; to?: string } | { from?: undefined; to: string }) {
  const now = useNow();
  const length = (to ? Date.parse(to) : now) - (from ? Date.parse(from) : now);
  return <Stamp at={from ?? to}>{describeDuration(length)}</Stamp>;
}
