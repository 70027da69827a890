import type { Api } from "../../api/types";
import { Status, type Tone } from "../../components/status";

const TONES: Record<Api["ApplicationState"], Tone> = {
  New: "waiting",
  Accepted: "waiting",
  Resuming: "waiting",
  Running: "accent",
  Completing: "neutral",
  Completed: "neutral", // YuniKorn's word for any end, so it promises no success.
  Failing: "bad",
  Failed: "bad",
  Rejected: "bad",
};

export const OUTCOMES: Record<Api["Outcome"], string> = {
  Succeeded: "Succeeded",
  Failed: "Failed",
  OOMKilled: "OOMKilled",
  Preempted: "Preempted",
  Evicted: "Evicted",
  GangFailed: "Gang failed",
  Deleted: "Deleted",
  Cancelled: "Cancelled",
  Unknown: "Unknown",
};

export function toneOf(outcome: Api["Outcome"]): Tone {
  if (outcome === "Succeeded") return "good";
  return outcome === "Deleted" || outcome === "Cancelled" || outcome === "Unknown" ? "neutral" : "bad";
}

export function Outcome({ outcome }: { outcome: Api["Outcome"] }) {
  return <Status tone={toneOf(outcome)}>{OUTCOMES[outcome]}</Status>;
}

export function ApplicationState({ state }: { state: Api["ApplicationState"] }) {
  return <Status tone={TONES[state]}>{state === "New" ? "Waiting" : state}</Status>;
}

/** How the application ended, or else its state. */
export function ApplicationStatus({ application: { state, ending } }: { application: Api["Application"] }) {
  return ending ? <Outcome outcome={ending.outcome} /> : <ApplicationState state={state} />;
}
