import { useEffect, useImperativeHandle, useRef, useState, type Ref } from "react";
import { Empty } from "../../components/status";
import type { Editor, Mark } from "./codeMirror";

interface Props {
  text: string;
  /** Whether `text` came from `onEdit`. The editor then has it already, or something newer. */
  edited: boolean;
  onEdit: (text: string) => void;
  /** Without them, the last ones stay. */
  marks: Mark[] | undefined;
  ref: Ref<Editor | undefined>;
}

export function CodeEditor({ text, edited, onEdit, marks, ref }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const [failed, setFailed] = useState(false);
  const latest = useRef({ text, onEdit });
  useEffect(() => {
    latest.current = { text, onEdit };
  });

  useEffect(() => {
    let created: Editor | undefined;
    let mounted = true;
    import("./codeMirror").then(
      ({ createEditor }) => {
        if (!mounted || !host.current) return;
        created = createEditor(host.current, latest.current.text, (changed) => latest.current.onEdit(changed));
        setEditor(created);
      },
      () => setFailed(true),
    );
    return () => {
      mounted = false;
      created?.destroy();
    };
  }, []);

  useEffect(() => {
    if (!edited) editor?.show(text);
  }, [editor, edited, text]);
  useEffect(() => {
    if (marks) editor?.mark(marks);
  }, [editor, marks]);
  useImperativeHandle(ref, () => editor, [editor]);

  if (failed) return <Empty title="The editor could not be loaded">Reload the page.</Empty>;
  return <div ref={host} className="code-editor" />;
}
