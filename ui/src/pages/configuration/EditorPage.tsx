import { useMutation } from "@tanstack/react-query";
import { useMemo, useRef } from "react";
import { postFile, UnusableReply } from "../../api/client";
import { SLOW_POLL_MS, usePolled } from "../../api/polling";
import { Page, Panel } from "../../components/layout";
import { Empty, Loaded } from "../../components/status";
import { href } from "../../routing/address";
import { CodeEditor } from "./CodeEditor";
import type { Editor } from "./codeMirror";
import { textOf, useDraft } from "./draft";
import { Plan } from "./Plan";
import { marksOf, Problems, Verdict } from "./Problems";
import { useReview } from "./review";

function causeOf(error: Error): string {
  return error instanceof UnusableReply ? error.message : "The scheduler did not answer. Try again in a moment.";
}

function Effect({ text, valid, onLine }: { text: string; valid: boolean; onLine: (line: number) => void }) {
  const preview = useMutation({ mutationFn: (file: string) => postFile("/api/v1/configuration/preview", file) });
  const button = (
    <button className="primary" disabled={!valid} onClick={() => preview.isPending || preview.mutate(text)}>
      Preview the effect
    </button>
  );
  function outcome() {
    if (preview.isPending) return <Empty title="Rehearsing the change…" />;
    if (preview.isError) return <Empty title="There is no preview">{causeOf(preview.error)}</Empty>;
    if (!preview.data || preview.variables !== text) {
      return (
        <Empty title="See what this file would do">
          A copy of the scheduler rehearses it, and lists the pods that would start or be preempted.
        </Empty>
      );
    }
    return (
      <Loaded answer={preview.data}>
        {({ plan, review }) => (plan ? <Plan plan={plan} /> : <Problems review={review} onLine={onLine} />)}
      </Loaded>
    );
  }
  return (
    <Panel title="Effect" aside={button}>
      {outcome()}
    </Panel>
  );
}

function Workspace({ inForce, refused }: { inForce: string; refused: string | undefined }) {
  const [draft, setDraft] = useDraft();
  const editor = useRef<Editor>(undefined);
  const text = textOf(draft, inForce, refused);
  const { answer, current } = useReview(text);
  const marks = useMemo(() => (current ? marksOf(answer?.data) : undefined), [current, answer]);
  const selectLine = (line: number) => editor.current?.selectLine(line);

  function open(source: "latest" | "inForce"): void {
    // Without a refused text the two are the same, and "latest" also follows a later refusal.
    setDraft({ source: refused === undefined ? "latest" : source });
    editor.current?.focus();
  }

  const buttons = (
    <div className="editor-buttons">
      <button onClick={() => editor.current?.undo()}>Undo</button>
      {refused !== undefined && text !== refused && (
        <button onClick={() => open("latest")}>Open the refused text</button>
      )}
      <button disabled={text === inForce} onClick={() => open("inForce")}>
        Back to the file in force
      </button>
    </div>
  );
  return (
    <div className="columns even">
      <Panel title={text === refused ? "The refused text" : "Your file"} aside={buttons}>
        <CodeEditor
          ref={editor}
          text={text}
          edited={draft.source === "user"}
          onEdit={(edited) => setDraft({ source: "user", text: edited })}
          marks={marks}
        />
        <p className="editor-hint">Tab indents. To leave the editor, press Escape and then Tab.</p>
      </Panel>
      <div className="stack">
        <Panel title="Check" aside={<Verdict answer={current ? answer : undefined} />}>
          <Loaded answer={answer}>
            {(review) =>
              current || marksOf(review).length > 0 ? (
                <Problems review={review} onLine={selectLine} />
              ) : (
                <p className="remark">This text has not been checked yet.</p>
              )
            }
          </Loaded>
        </Panel>
        <Effect text={text} valid={current && answer?.data?.valid === true} onLine={selectLine} />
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
      <Loaded answer={answer}>{({ text, refusedText }) => <Workspace inForce={text} refused={refusedText} />}</Loaded>
    </Page>
  );
}
