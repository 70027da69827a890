import { useImperativeHandle, useMemo, useRef, useState, type Ref } from "react";

/** In pixels, as in configuration.css. */
const LINE_HEIGHT = 20;

export interface CodeBoxHandle {
  selectLine: (line: number) => void;
}

interface Props {
  label: string;
  text: string;
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
  marks?: { line: number; tone: "bad" | "waiting" }[];
  ref?: Ref<CodeBoxHandle>;
}

/** More than the box can show. Only these are numbered, so a long file costs no more than a short one. */
const VISIBLE_LINES = 120;

/** A text area with line numbers. Editor libraries inject styles, which the Content-Security-Policy forbids. */
export function CodeBox({ label, text, onChange, marks = [], ref }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const lineCount = useMemo(() => text.split("\n").length, [text]);

  useImperativeHandle(ref, () => ({
    selectLine(line) {
      if (!area.current) return;
      const lines = area.current.value.split("\n");
      const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
      area.current.focus();
      area.current.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
      area.current.scrollTop = line * LINE_HEIGHT - area.current.clientHeight / 2;
    },
  }));

  const hidden = Math.floor(Math.max(0, scrolled) / LINE_HEIGHT);
  const lines = Array.from({ length: Math.min(VISIBLE_LINES, lineCount - hidden) }, (_, index) => hidden + index + 1);
  return (
    <div className="code-box">
      <div className="lines" aria-hidden style={{ translate: `0 ${hidden * LINE_HEIGHT - scrolled}px` }}>
        {lines.map((line) => (
          <div key={line} className={marks.find((mark) => mark.line === line)?.tone}>
            <span>{line}</span>
          </div>
        ))}
      </div>
      <textarea
        ref={area}
        aria-label={label}
        value={text}
        readOnly={!onChange}
        wrap="off"
        spellCheck={false}
        autoCapitalize="none"
        autoCorrect="off"
        onChange={(event) => onChange?.(event.target.value)}
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      />
    </div>
  );
}
