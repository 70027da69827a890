import { useEffect, useRef } from "react";
import { SLOW_POLL_MS, useLoss, usePolled } from "../api/polling";
import { Viewer } from "../api/viewer";
import { ServerTime } from "../components/Time";
import { useAddress } from "../routing/navigation";
import { keepPlaces } from "../routing/places";
import { CurrentPage } from "./CurrentPage";
import { LostNotice, OutageNotice, SchedulerNotices } from "./notices";
import { PageBoundary } from "./PageBoundary";
import { TopBar } from "./TopBar";

function focusSearchOnSlash(event: KeyboardEvent): void {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select, [contenteditable]");
  const search = document.querySelector<HTMLElement>("input[type=search]");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || typing || !search) return;
  event.preventDefault();
  search.focus();
}

export function App() {
  const { page, subject } = useAddress();
  const overview = usePolled("/api/v1/overview", {})?.data;
  const viewer = usePolled("/api/v1/viewer", {}, { everyMs: SLOW_POLL_MS, optional: true })?.data;
  const loss = useLoss();
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    const mounted = new AbortController();
    if (main.current) keepPlaces(main.current, mounted.signal);
    return () => mounted.abort();
  }, []);

  useEffect(() => {
    addEventListener("keydown", focusSearchOnSlash);
    return () => removeEventListener("keydown", focusSearchOnSlash);
  }, []);

  return (
    <ServerTime value={overview?.now}>
      <button className="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <div className="masthead">
        <TopBar page={page} overview={overview} viewer={viewer} lost={loss !== undefined} />
        {loss ? <LostNotice loss={loss} /> : overview && <OutageNotice overview={overview} />}
      </div>
      <main ref={main} tabIndex={-1} className="stack">
        {overview && <SchedulerNotices overview={overview} />}
        <PageBoundary key={`${page}/${subject ?? ""}`}>
          <Viewer value={viewer}>
            <CurrentPage page={page} subject={subject} />
          </Viewer>
        </PageBoundary>
      </main>
    </ServerTime>
  );
}
