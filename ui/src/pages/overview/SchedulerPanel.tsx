import { useState } from "react";
import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { useViewer } from "../../api/viewer";
import { Fact, Facts, Panel } from "../../components/layout";
import { Status } from "../../components/status";
import { Duration } from "../../components/Time";
import { capitalised } from "../../format/causes";

/** The checks recount every total, and nothing is scheduled meanwhile. In a large cluster they run only on request. */
const HEALTH_POLL_MS = 30_000;
const MOST_PODS_TO_CHECK_UNASKED = 20_000;

function Health({ everyMs }: { everyMs: number }) {
  const answer = usePolled("/ws/v1/scheduler/healthcheck", {}, { everyMs, optional: true });
  if (!answer?.data) return <Status tone="neutral">{answer?.refusal.message ?? "Not known yet"}</Status>;
  const checks = answer.data.HealthChecks;
  const failed = checks.filter(({ Succeeded }) => !Succeeded).length;
  return (
    <details className="checks" open={failed > 0}>
      <summary>
        {failed > 0 ? (
          <Status tone="bad">{`${failed} of ${checks.length} checks fail`}</Status>
        ) : (
          <Status tone="good">{`All ${checks.length} checks pass`}</Status>
        )}
      </summary>
      <ul>
        {checks.map(({ Name, Succeeded, Description, DiagnosisMessage }, index) => (
          <li key={index} title={Description}>
            <Status tone={Succeeded ? "good" : "bad"}>{Name}</Status>
            {!Succeeded && <p>{DiagnosisMessage}</p>}
          </li>
        ))}
      </ul>
    </details>
  );
}

function HealthOnRequest() {
  const [asked, setAsked] = useState(false);
  if (asked) return <Health everyMs={Infinity} />;
  return (
    <button type="button" onClick={() => setAsked(true)}>
      Run the checks
    </button>
  );
}

export function SchedulerPanel({ overview }: { overview: Api["Overview"] }) {
  const isLarge = overview.runningPods + overview.waitingPods > MOST_PODS_TO_CHECK_UNASKED;
  const health = isLarge ? <HealthOnRequest /> : <Health everyMs={HEALTH_POLL_MS} />;
  const viewer = useViewer();
  return (
    <Panel title="Scheduler">
      <Facts>
        <Fact name="Health">{viewer?.administrator && health}</Fact>
        <Fact name={capitalised(overview.role)}>{overview.replica}</Fact>
        <Fact name="Up for">
          <Duration from={overview.started} />
        </Fact>
        <Fact name="Version">{overview.version}</Fact>
      </Facts>
    </Panel>
  );
}
