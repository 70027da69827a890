import { useContext } from "react";
import type { Api } from "../../api/types";
import { Notice } from "../../components/status";
import { Duration, ServerTime, Time } from "../../components/Time";
import { counted, number } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { OUTCOMES, toneOf } from "./states";

const BASES: Record<NonNullable<Api["Estimate"]["basis"]>, string> = {
  limits: "going by declared limits",
  guesses: "going by guesses from earlier runs",
};

function Start({ estimate, hasStarted }: { estimate: Api["Estimate"]; hasStarted: boolean }) {
  const { start, basis, text, place, inLine } = estimate;
  const now = useContext(ServerTime);
  const isDue = start !== undefined && now !== undefined && Date.parse(start) < Date.parse(now) + 1000;
  const subject = hasStarted ? "Its next pod should start" : "It should start";
  return (
    <section className="panel start-estimate" aria-label="Start estimate">
      <strong>
        {!start && "No start estimate"}
        {start && `${subject} ${isDue ? "now" : "in "}`}
        {start && !isDue && <Duration to={start} />}
      </strong>
      <p>
        {start && basis ? (
          <>
            At <Time at={start} />, {BASES[basis]}
          </>
        ) : (
          capitalised(text)
        )}
        . It is {number(place)} of {counted(inLine, "waiting application")} in its queue.
      </p>
    </section>
  );
}

/** What the owner comes to the page for: when the application will start, or why it never will, or how it ended. */
export function Headline({ application }: { application: Api["Application"] }) {
  const { state, reason = "", ending, estimate, runningPods } = application;
  if (state === "Rejected") {
    return (
      <Notice tone="bad" title="It was rejected.">
        {capitalised(reason.replace(/^application rejected: /, ""))}
      </Notice>
    );
  }
  if (ending && ending.outcome !== "Succeeded") {
    return (
      <Notice tone={toneOf(ending.outcome)} title={`${OUTCOMES[ending.outcome]}.`}>
        {capitalised(ending.text)}
      </Notice>
    );
  }
  return estimate && <Start estimate={estimate} hasStarted={runningPods > 0} />;
}
