import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Filter, Search, Select, Toolbar } from "../../components/controls";
import { Page, Panel } from "../../components/layout";
import { NoMatch } from "../../components/Paged";
import { Empty, Loaded } from "../../components/status";
import { changeQuery, PAGE_SIZE, useChoice, useParameter, useWholeNumber } from "../../routing/navigation";
import { EventTable } from "./EventTable";

const KINDS: Record<Api["EventKind"], string> = {
  pod: "Pods",
  application: "Applications",
  node: "Nodes",
  queue: "Queues",
  user: "Users",
  group: "Groups",
};
const LEVELS = { detail: "With details", warning: "Warnings and errors", error: "Errors" };

function Events({ list: { tracking, more, items }, filtered }: { list: Api["EventList"]; filtered: boolean }) {
  if (!tracking) {
    return (
      <Empty title="Events are switched off">
        Set <code>event.trackingEnabled</code> to <code>true</code> in the ConfigMap <code>yunikorn-configs</code>.
      </Empty>
    );
  }
  const oldest = items.at(-1);
  if (!oldest) return filtered ? <NoMatch /> : <Empty title="No events yet">They appear here as they happen.</Empty>;
  return (
    <>
      <EventTable label="Events" events={items} />
      <nav className="pager" aria-label="Pages of the list">
        <span>{!more && "The log has nothing older."}</span>
        <button disabled={!more} onClick={() => changeQuery({ before: oldest.id })}>
          Older
        </button>
      </nav>
    </>
  );
}

export function EventsPage() {
  const filters = {
    search: useParameter("search"),
    kind: useChoice("kind", KINDS),
    name: useParameter("name"),
    level: useChoice("level", LEVELS),
    before: useWholeNumber("before"),
  };
  const query = { ...filters, level: filters.level ?? ("normal" as const), limit: PAGE_SIZE };
  const answer = usePolled("/api/v1/events", { query });
  const newest = answer?.data?.items[0];
  // A pause is a page that ends at the newest event, so it has an address too.
  const paused = filters.before !== undefined;
  return (
    <Page title="Events" summary={paused ? "Paused. New events are not shown." : "Newest first, as they happen."}>
      <Panel>
        <Toolbar>
          <Search label="Search events" />
          <Filter parameter="name" />
          <Select parameter="kind" label="Kind" otherwise="Every kind" choices={KINDS} />
          <Select parameter="level" label="Level" otherwise="Without details" choices={LEVELS} />
          <button
            className={paused ? "primary" : undefined}
            disabled={!paused && !newest}
            onClick={() => changeQuery({ before: paused || !newest ? undefined : newest.id + 1 })}
          >
            {paused ? "Resume" : "Pause"}
          </button>
        </Toolbar>
        <Loaded answer={answer}>
          {(list) => <Events list={list} filtered={Object.values(filters).some((value) => value !== undefined)} />}
        </Loaded>
      </Panel>
    </Page>
  );
}
