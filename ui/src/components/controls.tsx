import { useEffect, useState, type ReactNode } from "react";
import { capitalised } from "../format/causes";
import { changeQuery, useChoice, useParameter } from "../routing/navigation";

// Each control keeps its value in the address, so that every view can be linked to.

const TYPING_PAUSE_MS = 200;

export function Toolbar({ children }: { children: ReactNode }) {
  return <div className="toolbar">{children}</div>;
}

export function Search({ label }: { label: string }) {
  const search = useParameter("search") ?? "";
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      changeQuery({ search: typed }, { replace: true });
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <label className="search">
      <input
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={label}
        spellCheck={false}
        autoCapitalize="none"
        value={typed ?? search}
        onChange={(event) => setTyped(event.target.value)}
      />
      <kbd aria-hidden>/</kbd>
    </label>
  );
}

interface ChoiceProps {
  parameter: string;
  label: string;
  /** What it means to choose nothing. */
  otherwise: string;
  choices: Record<string, string>;
}

export function Segments({ parameter, label, otherwise, choices }: ChoiceProps) {
  const chosen = useChoice(parameter, choices) ?? "";
  return (
    <div className="segments" role="group" aria-label={label}>
      {Object.entries({ "": otherwise, ...choices }).map(([value, text]) => (
        <button key={value} aria-pressed={value === chosen} onClick={() => changeQuery({ [parameter]: value })}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function Select({ parameter, label, otherwise, choices }: ChoiceProps) {
  const chosen = useChoice(parameter, choices) ?? "";
  return (
    <select aria-label={label} value={chosen} onChange={(event) => changeQuery({ [parameter]: event.target.value })}>
      {Object.entries({ "": otherwise, ...choices }).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A filter that a link has set. A click removes it. */
export function Filter({ parameter }: { parameter: string }) {
  const value = useParameter(parameter);
  if (!value) return null;
  return (
    <button className="filter" title="Remove this filter" onClick={() => changeQuery({ [parameter]: undefined })}>
      {capitalised(parameter)}: <strong>{value}</strong> <span aria-hidden>×</span>
    </button>
  );
}
