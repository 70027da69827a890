import { useState } from "react";
import { refresh, useLoss, usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Status } from "../../components/status";
import { Time } from "../../components/Time";

const ROUTE = "/ws/v1/scheduler/healthcheck";
/** The checks recount every total, and nothing is scheduled meanwhile. In a large cluster they run only on request. */
const HEALTH_POLL_MS = 30_000;
const MOST_PODS_TO_CHECK_UNASKED = 20_000;
/** Longer than one poll and the scheduler's default health.checkInterval together. */
const OLD_AFTER_MS = 90_000;
const OUTAGE_CHECK = "API server";

interface Props {
  overview: Api["Overview"];
}

/** The overview is polled far more often than the checks, so it says whether there is an outage. */
function checksOf(health: Api["Health"], outage: Api["Outage"] | undefined): Api["HealthCheck"][] {
  const others = health.HealthChecks.filter(({ Name }) => Name !== OUTAGE_CHECK);
  if (!outage) return others;
  return [{ Name: OUTAGE_CHECK, Succeeded: false, Description: "", DiagnosisMessage: outage.cause ?? "" }, ...others];
}

function Checks({ overview: { now, outage }, everyMs }: Props & { everyMs: number }) {
  const answer = usePolled(ROUTE, {}, { everyMs, optional: true });
  const lost = useLoss() !== undefined;
  if (!answer?.data) return <Status tone="neutral">{answer?.refusal.message ?? "Not known yet"}</Status>;
  const { CheckedAt } = answer.data;
  const checks = checksOf(answer.data, outage).filter(({ Succeeded }) => CheckedAt || !Succeeded);
  if (checks.length === 0) return <Status tone="neutral">Not checked yet</Status>;
  const failed = checks.filter(({ Succeeded }) => !Succeeded).length;
  const old = lost || !CheckedAt || Date.parse(now) - Date.parse(CheckedAt) > OLD_AFTER_MS;
  const passing = old || outage ? "neutral" : "good";
  return (
    <>
      <details className="checks" open={failed > 0}>
        <summary>
          {failed > 0 ? (
            <Status tone="bad">{`${failed} of ${checks.length} checks ${failed === 1 ? "fails" : "fail"}`}</Status>
          ) : (
            <Status tone={passing}>{old ? "Passed earlier" : `All ${checks.length} checks pass`}</Status>
          )}
        </summary>
        <ul>
          {checks.map(({ Name, Succeeded, Description, DiagnosisMessage }, index) => (
            <li key={index} title={Description}>
              <Status tone={Succeeded ? passing : "bad"}>{Name}</Status>
              {!Succeeded && <p>{DiagnosisMessage}</p>}
            </li>
          ))}
        </ul>
      </details>
      {CheckedAt && (
        <div className="faint">
          Checked at <Time at={CheckedAt} />
        </div>
      )}
    </>
  );
}

function ChecksOnRequest({ overview }: Props) {
  const [asked, setAsked] = useState(false);
  const ask = () => {
    refresh(ROUTE, {});
    setAsked(true);
  };
  return (
    <>
      {asked && <Checks overview={overview} everyMs={Infinity} />}
      <button type="button" onClick={ask}>
        {asked ? "Run them again" : "Run the checks"}
      </button>
    </>
  );
}

export function Health({ overview }: Props) {
  const isLarge = overview.runningPods + overview.waitingPods > MOST_PODS_TO_CHECK_UNASKED;
  return isLarge ? <ChecksOnRequest overview={overview} /> : <Checks overview={overview} everyMs={HEALTH_POLL_MS} />;
}
