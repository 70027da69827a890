import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { postFile } from "../../api/client";
import { SLOW_POLL_MS, usePolled } from "../../api/polling";
import { Page, Panel } from "../../components/layout";
import { Empty, Loaded } from "../../components/status";
import { href } from "../../routing/address";
import { CodeBox, type CodeBoxHandle } from "./CodeBox";
import { Plan } from "./Plan";
import { marksOf, Problems, Verdict } from "./Problems";
import { useReview } from "./review";

/** Outlives the page, so that a look at a queue does not lose the edits. */
let keptDraft: string | undefined;

function Effect({ text, valid }: { text: string; valid: boolean }) {
  const preview = useMutation({ mutationFn: (file: string) => postFile("/api/v1/configuration/preview", file) });
  const button = (
    <button className="primary" disabled={!valid} onClick={() => preview.isPending || preview.mutate(text)}>
      Preview the effect
    </button>
  );
  function outcome() {
    if (preview.isPending) return <Empty title="Rehearsing the change…" />;
    if (preview.isError) return <Empty title="The scheduler did not answer">Try again in a moment.</Empty>;
    if (!preview.data || preview.variables !== text) {
      return (
        <Empty title="See what this file would do">
          A copy of the scheduler rehearses it, and lists the pods that would start or be preempted.
        </Empty>
      );
    }
    return (
      <Loaded answer={preview.data}>
        {({ plan }) => (plan ? <Plan plan={plan} /> : <Empty title="The file has errors" />)}
      </Loaded>
    );
  }
  return (
    <Panel title="Effect" aside={button}>
      {outcome()}
    </Panel>
  );
}

function Editor({ inForce }: { inForce: string }) {
  const [draft, setDraft] = useState(keptDraft);
  const box = useRef<CodeBoxHandle>(null);
  const text = draft ?? inForce;
  const { answer, current } = useReview(text);

  function edit(changed: string | undefined): void {
    keptDraft = changed;
    setDraft(changed);
  }

  const reset = (
    <button disabled={text === inForce} onClick={() => edit(undefined)}>
      Back to the file in force
    </button>
  );
  return (
    <div className="columns even">
      <Panel title="Your file" aside={reset}>
        <CodeBox ref={box} label="The file to check" text={text} onChange={edit} marks={marksOf(answer?.data)} />
      </Panel>
      <div className="stack">
        <Panel title="Check" aside={<Verdict answer={current ? answer : undefined} />}>
          <Loaded answer={answer}>
            {(review) => <Problems review={review} onLine={(line) => box.current?.selectLine(line)} />}
          </Loaded>
        </Panel>
        <Effect text={text} valid={current && answer?.data?.valid === true} />
      </div>
    </div>
  );
}

export function EditorPage() {
  const answer = usePolled("/api/v1/configuration", {}, { everyMs: SLOW_POLL_MS });
  return (
    <Page
      title="Try a change"
      trail={<a href={href("configuration")}>Configuration</a>}
      summary="Edit, or paste a queue file, ConfigMaps or Helm values. Nothing here changes the cluster."
    >
      <Loaded answer={answer}>{({ text }) => <Editor inForce={text} />}</Loaded>
    </Page>
  );
}
