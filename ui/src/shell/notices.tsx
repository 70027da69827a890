import type { Loss } from "../api/polling";
import type { Api } from "../api/types";
import { Notice } from "../components/status";
import { Duration, Time } from "../components/Time";
import { describeTime } from "../format/time";

export function LostNotice({ loss: { since, reply } }: { loss: Loss }) {
  return (
    <Notice tone="bad" title="The scheduler is not answering.">
      {since > 0 && `What you see is from ${describeTime(since, Date.now())}. `}
      This page keeps trying, and will catch up by itself. {reply && <span className="faint">({reply})</span>}
    </Notice>
  );
}

export function OutageNotice({ overview: { outage, synced } }: { overview: Api["Overview"] }) {
  if (!outage) return null;
  return (
    <Notice tone="bad" title="Cut off from the API server">
      since <Time at={outage.since} />, for <Duration from={outage.since} />.{" "}
      {synced
        ? "What you see may be out of date."
        : "The scheduler must list the cluster again, so what you see is incomplete."}
    </Notice>
  );
}

const IDLE_ROLES: Partial<Record<Api["Overview"]["role"], string>> = {
  standby: "It is a standby, and no leader is answering.",
  yielding: "It yields to a YuniKorn scheduler that still runs in its namespace.",
  shadow: "It runs in shadow mode, and only watches another scheduler.",
};

/** What changes the meaning of every page. */
export function SchedulerNotices({ overview }: { overview: Api["Overview"] }) {
  const idle = IDLE_ROLES[overview.role];
  return (
    <>
      {!overview.synced && !overview.outage && (
        <Notice tone="waiting" title="The cluster is still being listed.">
          Numbers may be too low, and no pod is placed until that ends.
        </Notice>
      )}
      {idle && (
        <Notice tone="accent" title="This replica places no pods.">
          {idle}
        </Notice>
      )}
    </>
  );
}
