import type { Api } from "../../api/types";
import { Status, type Tone } from "../../components/status";

const TONES: Record<Api["ApplicationState"], Tone> = {
  New: "waiting",
  Accepted: "waiting",
  Resuming: "waiting",
  Running: "accent",
  Completing: "neutral",
  Completed: "good",
  Failing: "bad",
  Failed: "bad",
  Rejected: "bad",
};

export function ApplicationState({ state }: { state: Api["ApplicationState"] }) {
  return <Status tone={TONES[state]}>{state}</Status>;
}
