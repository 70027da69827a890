import { useMemo, useState } from "react";

/** In pixels, as in configuration.css. */
const LINE_HEIGHT = 20;

/** More than the box can show. Only these are numbered, so a long file costs no more than a short one. */
const VISIBLE_LINES = 120;

/** A text to read, with line numbers. It spares its page the download of the editor. */
export function CodeBox({ label, text }: { label: string; text: string }) {
  const [scrolled, setScrolled] = useState(0);
  const lineCount = useMemo(() => text.split("\n").length, [text]);
  const hidden = Math.floor(Math.max(0, scrolled) / LINE_HEIGHT);
  const lines = Array.from({ length: Math.min(VISIBLE_LINES, lineCount - hidden) }, (_, index) => hidden + index + 1);
  return (
    <div className="code-box">
      <div className="lines" aria-hidden style={{ translate: `0 ${hidden * LINE_HEIGHT - scrolled}px` }}>
        {lines.map((line) => (
          <span key={line}>{line}</span>
        ))}
      </div>
      <textarea
        aria-label={label}
        value={text}
        readOnly
        wrap="off"
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      />
    </div>
  );
}
