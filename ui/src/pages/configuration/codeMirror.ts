// This module and CodeMirror make up editor.js, which only the editor's page loads. It imports no other code of ours.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory, undo } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  gutterLineClass,
  GutterMarker,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type DecorationSet,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface Mark {
  line: number;
  tone: "bad" | "waiting";
  cause: string;
}

export interface Editor {
  /** Replaces the text in one step, which undo takes back. It is not reported as an edit. */
  show: (text: string) => void;
  /** Of two marks on a line, the first shows. */
  mark: (marks: Mark[]) => void;
  selectLine: (line: number) => void;
  undo: () => void;
  focus: () => void;
  destroy: () => void;
}

/** How long Tab leaves the editor after Escape, unless another key is pressed. */
const WAY_OUT_MS = 60_000;

class MarkedNumber extends GutterMarker {
  constructor(tone: Mark["tone"]) {
    super();
    this.elementClass = `cm-${tone}`;
  }
}

interface Marked {
  lines: DecorationSet;
  numbers: RangeSet<GutterMarker>;
}

function placeMarks(marks: Mark[], doc: Text): Marked {
  const byLine = new Map([...marks].reverse().map((mark) => [mark.line, mark]));
  const placed = [...byLine.values()]
    .filter(({ line }) => line >= 1)
    .map((mark) => ({ ...mark, from: doc.line(Math.min(mark.line, doc.lines)).from }));
  const lines = placed.map(({ tone, cause, from }) =>
    Decoration.line({ class: `cm-${tone}`, attributes: { title: cause } }).range(from),
  );
  const numbers = placed.map(({ tone, from }) => new MarkedNumber(tone).range(from));
  return { lines: Decoration.set(lines, true), numbers: RangeSet.of(numbers, true) };
}

const setMarks = StateEffect.define<Mark[]>();
const isShown = Annotation.define<boolean>();

/** The marks follow their lines while the text is edited, until the next check. */
const marked = StateField.define<Marked>({
  create: ({ doc }) => placeMarks([], doc),
  update({ lines, numbers }, { effects, changes, newDoc }) {
    for (const effect of effects) if (effect.is(setMarks)) return placeMarks(effect.value, newDoc);
    return { lines: lines.map(changes), numbers: numbers.map(changes) };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ lines }) => lines),
    gutterLineClass.from(field, ({ numbers }) => numbers),
  ],
});

function markStyles(tone: Mark["tone"]): Record<string, Record<string, string>> {
  return {
    [`.cm-${tone}`]: { background: `var(--${tone}-wash)` },
    [`.cm-gutterElement.cm-${tone}`]: { boxShadow: `inset 3px 0 var(--${tone})`, color: `var(--${tone}-text)` },
  };
}

/** The page's colours are variables, which reach into the shadow root and follow the theme. */
const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "inherit", fontVariantLigatures: "none" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px" },
  ".cm-gutters": { border: "0", background: "var(--raised)", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "56px", padding: "0 10px" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-wash)", outline: "1px solid var(--accent-pale)" },
  ".cm-specialChar": { color: "var(--bad-text)" },
  ...markStyles("bad"),
  ...markStyles("waiting"),
});

const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent-text)" },
  { tag: tags.string, color: "var(--good-text)" },
  { tag: [tags.labelName, tags.typeName, tags.keyword], color: "var(--waiting-text)" },
  { tag: [tags.punctuation, tags.meta], color: "var(--faint)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
]);

function letTabLeave(view: EditorView): boolean {
  view.setTabFocusMode(WAY_OUT_MS);
  return true;
}

/** Left to itself, Chromium gives text that is typed over a highlighted word a style attribute, which the policy blocks. */
function typeOverSelection(event: InputEvent, view: EditorView): boolean {
  if (event.inputType !== "insertText" || event.data === null || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

const extensions = [
  lineNumbers(),
  history(),
  yaml(),
  syntaxHighlighting(highlighting),
  bracketMatching(),
  highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
  keymap.of([{ key: "Escape", run: letTabLeave }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
  EditorView.contentAttributes.of({
    "aria-label": "The file to check",
    "aria-description": "Escape, then Tab, leaves.",
  }),
  EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
  marked,
  theme,
];

/** Outlives the page, so that undo still works after a look at a queue. */
let keptState: EditorState | undefined;

export function createEditor(host: HTMLElement, text: string, onEdit: (text: string) => void): Editor {
  // In a shadow root CodeMirror uses a constructed style sheet. In the document it would add a <style> element, which
  // the Content-Security-Policy blocks.
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const view = new EditorView({
    state: keptState ?? EditorState.create({ doc: text, extensions }),
    parent: root,
    root,
    dispatchTransactions(transactions) {
      view.update(transactions);
      keptState = view.state;
      if (transactions.some((each) => each.docChanged && !each.annotation(isShown))) onEdit(view.state.doc.toString());
    },
  });

  function show(shown: string): void {
    const insert = view.state.toText(shown);
    if (insert.eq(view.state.doc)) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert },
      effects: setMarks.of([]),
      annotations: [isShown.of(true), isolateHistory.of("full")],
    });
  }

  show(text);
  return {
    show,
    mark: (marks) => view.dispatch({ effects: setMarks.of(marks) }),
    selectLine(line) {
      const { from, to } = view.state.doc.line(Math.min(line, view.state.doc.lines));
      view.dispatch({
        selection: { anchor: to, head: from },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      view.focus();
    },
    undo() {
      undo(view);
      view.focus();
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
