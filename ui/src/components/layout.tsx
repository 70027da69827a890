import { useEffect, useId, type ReactNode } from "react";

interface PageProps {
  title: string;
  /** Links to the pages above this one. */
  trail?: ReactNode;
  badges?: ReactNode;
  summary?: ReactNode;
  children: ReactNode;
}

export function Page({ title, trail, badges, summary, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Alicorn`;
  }, [title]);
  return (
    <>
      <header className="page-head">
        {trail && <div className="trail">{trail}</div>}
        <h1>{title}</h1>
        {badges}
        {summary && <p>{summary}</p>}
      </header>
      {children}
    </>
  );
}

export function Panel({ title, aside, children }: { title?: string; aside?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <section className="panel" aria-labelledby={title && id}>
      {title && (
        <header>
          <h2 id={id}>{title}</h2>
          {aside}
        </header>
      )}
      {children}
    </section>
  );
}

/** A wide column and a narrow one, which stack on a small screen. */
export function Columns({ main, side }: { main: ReactNode; side: ReactNode }) {
  return (
    <div className="columns">
      <div className="stack">{main}</div>
      <div className="stack">{side}</div>
    </div>
  );
}

/** One below the other or, if `spread`, side by side. */
export function Facts({ spread = false, children }: { spread?: boolean; children: ReactNode }) {
  return <dl className={spread ? "facts spread" : "facts"}>{children}</dl>;
}

/** Left out if it has no value. */
export function Fact({ name, children }: { name: string; children: ReactNode }) {
  if (children === undefined || children === false || children === "") return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Labels, properties or settings. */
export function KeyValues({ entries, none }: { entries: Record<string, string>; none: string }) {
  if (Object.keys(entries).length === 0) return <p className="remark">{none}</p>;
  return (
    <dl className="key-values">
      {Object.entries(entries).map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
