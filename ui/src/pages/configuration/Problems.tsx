import type { Answer } from "../../api/client";
import type { Api } from "../../api/types";
import { Status } from "../../components/status";
import { counted } from "../../format/amounts";

type Review = Api["Review"];

/** Errors first. */
export function marksOf(review: Review | undefined): (Api["Problem"] & { tone: "bad" | "waiting" })[] {
  if (!review) return [];
  return [
    ...review.errors.map((problem) => ({ ...problem, tone: "bad" as const })),
    ...review.warnings.map((problem) => ({ ...problem, tone: "waiting" as const })),
  ];
}

export function Verdict({ answer }: { answer: Answer<Review> | undefined }) {
  function status() {
    if (!answer) return <Status tone="neutral">Checking…</Status>;
    if (!answer.data) return <Status tone="bad">Not checked</Status>;
    const { valid, errors, warnings } = answer.data;
    if (!valid) return <Status tone="bad">{counted(errors.length, "error")}</Status>;
    if (warnings.length > 0) return <Status tone="waiting">Valid, with {counted(warnings.length, "warning")}</Status>;
    return <Status tone="good">Valid</Status>;
  }
  return <output>{status()}</output>;
}

/** Shows what is between the first and the last backtick as code. */
function WithCode({ text }: { text: string }) {
  const [, before, code, after] = /^([^`]*)`(.+)`([^`]*)$/s.exec(text) ?? [];
  if (code === undefined) return text;
  return (
    <>
      {before}
      <code>{code}</code>
      {after}
    </>
  );
}

export function Problems({ review, onLine }: { review: Review; onLine: (line: number) => void }) {
  const problems = marksOf(review);
  if (problems.length === 0) return <p className="remark">The scheduler would accept this file.</p>;
  return (
    <ul className="problems">
      {problems.map(({ line, cause, fix, tone }, index) => (
        <li key={index}>
          <Status tone={tone}>{tone === "bad" ? "Error" : "Warning"}</Status>
          <div>
            {cause}
            <p className="faint">
              <WithCode text={fix} />
            </p>
          </div>
          {line > 0 && <button onClick={() => onLine(line)}>Line {line}</button>}
        </li>
      ))}
    </ul>
  );
}
