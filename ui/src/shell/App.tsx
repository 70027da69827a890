import { useEffect, useRef } from "react";
import { SLOW_POLL_MS, useLostSince, usePolled } from "../api/polling";
import { Viewer } from "../api/viewer";
import { ServerTime } from "../components/Time";
import { useAddress } from "../routing/navigation";
import { CurrentPage } from "./CurrentPage";
import { LostNotice, SchedulerNotices } from "./notices";
import { PageBoundary } from "./PageBoundary";
import { TopBar } from "./TopBar";

function focusSearchOnSlash(event: KeyboardEvent): void {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  const search = document.querySelector<HTMLElement>("input[type=search]");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || typing || !search) return;
  event.preventDefault();
  search.focus();
}

export function App() {
  const { page, subject } = useAddress();
  const overview = usePolled("/api/v1/overview", {})?.data;
  const viewer = usePolled("/api/v1/viewer", {}, { everyMs: SLOW_POLL_MS, optional: true })?.data;
  const lostSince = useLostSince();
  const main = useRef<HTMLElement>(null);
  const view = `${page}/${subject ?? ""}`;
  const shownView = useRef(view);

  // A new page starts at its top, for the keyboard as for the eye.
  useEffect(() => {
    if (shownView.current === view) return;
    shownView.current = view;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view]);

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
        <TopBar page={page} cluster={overview?.clusterId} viewer={viewer} lost={lostSince !== undefined} />
        {lostSince !== undefined && <LostNotice since={lostSince} />}
      </div>
      <main ref={main} tabIndex={-1} className="stack">
        {overview && <SchedulerNotices overview={overview} />}
        <PageBoundary key={view}>
          <Viewer value={viewer}>
            <CurrentPage page={page} subject={subject} />
          </Viewer>
        </PageBoundary>
      </main>
    </ServerTime>
  );
}
