import type { ReactNode } from "react";
import type { Answer } from "../api/client";
import { capitalised } from "../format/causes";

export type Tone = "neutral" | "accent" | "good" | "waiting" | "bad";

/** A state, as a coloured dot and a word. */
export function Status({ tone, children }: { tone: Tone; children: ReactNode }) {
  return <span className={`status ${tone}`}>{children}</span>;
}

export function Tag({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`tag ${tone}`}>{children}</span>;
}

export function Notice({ tone, title, children }: { tone: Tone; title: string; children?: ReactNode }) {
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <strong>{title}</strong> {children}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

interface LoadedProps<T> {
  answer: Answer<T> | undefined;
  /** What to do if the server has no such thing. */
  missing?: ReactNode;
  children: (data: T) => ReactNode;
}

export function Loaded<T>({ answer, missing, children }: LoadedProps<T>) {
  if (!answer) {
    return (
      <p className="loading" aria-busy>
        Waiting for the scheduler…
      </p>
    );
  }
  if (!answer.refusal) return children(answer.data);
  return <Empty title={capitalised(answer.refusal.message)}>{answer.refusal.status === 404 && missing}</Empty>;
}
