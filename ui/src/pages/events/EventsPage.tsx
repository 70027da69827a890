import type { Api } from "../../api/types";
import { Filter, Search, Select, Toolbar } from "../../components/controls";
import { Page, Panel } from "../../components/layout";
import { NoMatch, PageButton } from "../../components/Paged";
import { Empty, Loaded, Notice } from "../../components/status";
import { useAddress, useChoice, useParameter, useWholeNumber } from "../../routing/navigation";
import { EventTable } from "./EventTable";
import { useEventList, type EventList } from "./useEventList";

const KINDS: Record<Api["EventKind"], string> = {
  pod: "Pods",
  application: "Applications",
  node: "Nodes",
  queue: "Queues",
  user: "Users",
  group: "Groups",
};
const LEVELS = { detail: "With details", warning: "Warnings and errors", error: "Errors" };

/** The filters that links set. */
const SUBJECTS = ["name", "application", "namespace", "pod", "queue", "node"] as const;

function NoEvents({ lowest, filtered }: { lowest: number; filtered: boolean }) {
  const before = useWholeNumber("before");
  if (before !== undefined && lowest > 0 && before <= lowest) {
    return <Empty title="The log has dropped these events">It keeps only the latest. Resume to see those.</Empty>;
  }
  return filtered ? <NoMatch /> : <Empty title="No events yet">They appear here as they happen.</Empty>;
}

function Events({ page, list, filtered }: { page: Api["EventList"]; list: EventList; filtered: boolean }) {
  const { tracking, instance, lowest, more, items } = page;
  if (!tracking) {
    return (
      <Empty title="Events are switched off">
        Set <code>event.trackingEnabled</code> to <code>true</code> in the ConfigMap <code>yunikorn-configs</code>.
      </Empty>
    );
  }
  const oldest = items.at(-1);
  if (!oldest) return <NoEvents lowest={lowest} filtered={filtered} />;
  return (
    <>
      <EventTable label="Events" events={items} />
      <nav className="pager" aria-label="Pages of the list">
        <span>{!more && "The log has nothing older."}</span>
        <PageButton to={more && !(list.paused && list.restarted) && { before: oldest.id, instance }}>Older</PageButton>
      </nav>
    </>
  );
}

function RestartNotice({ list: { paused, answer } }: { list: EventList }) {
  return (
    <Notice tone="waiting" title="The scheduler has restarted, or another replica has taken over, since the pause.">
      {paused
        ? `It no longer has the events from before that${answer ? ", so this is the last page that was read" : ""}. Resume to see its new ones.`
        : "These are its new events. It no longer has the earlier ones."}
    </Notice>
  );
}

export function EventsPage() {
  const { query } = useAddress();
  const filters = {
    search: useParameter("search"),
    kind: useChoice("kind", KINDS),
    level: useChoice("level", LEVELS),
    ...Object.fromEntries(SUBJECTS.map((name) => [name, query.get(name) || undefined])),
  };
  const list = useEventList({ ...filters, level: filters.level ?? "normal" });
  const { answer, paused, restarted, pause, resume } = list;
  const filtered = paused || Object.values(filters).some((value) => value !== undefined);
  return (
    <Page title="Events" summary={paused ? "Paused. New events are not shown." : "Newest first, as they happen."}>
      {restarted && <RestartNotice list={list} />}
      <Panel>
        <Toolbar>
          <Search label="Search events" />
          {SUBJECTS.map((name) => (
            <Filter key={name} parameter={name} />
          ))}
          <Select parameter="kind" label="Kind" otherwise="Every kind" choices={KINDS} />
          <Select parameter="level" label="Level" otherwise="Without details" choices={LEVELS} />
          <button
            className={paused ? "primary" : undefined}
            disabled={!paused && !pause}
            onClick={paused ? resume : pause}
          >
            {paused ? "Resume" : "Pause"}
          </button>
        </Toolbar>
        {(answer || !restarted) && (
          <Loaded answer={answer}>{(page) => <Events page={page} list={list} filtered={filtered} />}</Loaded>
        )}
      </Panel>
    </Page>
  );
}
