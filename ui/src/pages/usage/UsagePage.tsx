import { urlOf } from "../../api/client";
import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { useViewer } from "../../api/viewer";
import { Segments, Toolbar } from "../../components/controls";
import { Page, Panel } from "../../components/layout";
import { Empty, Loaded, Notice } from "../../components/status";
import { column, Table } from "../../components/Table";
import { describeDuration } from "../../format/time";
import { useChoice, useParameter } from "../../routing/navigation";
import { DecayedShares } from "./DecayedShares";
import { HoursTable } from "./HoursTable";
import { describeUtc, isReversed } from "./period";
import { PeriodControls } from "./PeriodControls";

type Usage = Api["Usage"];
type Span = Usage["missing"][number];

/** An answer may unpack a year of stored days. */
const USAGE_POLL_MS = 15_000;
const GROUPINGS = { namespace: "Namespaces", user: "Users" };
const STORE_FAULTS: Partial<Record<Usage["store"], string>> = {
  forbidden: "it is not allowed to",
  newer: "a newer version wrote the store",
  failing: "its attempts fail",
};

const SPAN_COLUMNS = [
  column<Span>("From (UTC)", "short", ({ from }) => describeUtc(from)),
  column<Span>("To (UTC)", "short", ({ to }) => describeUtc(to)),
  column<Span>("Length", "short", ({ from, to }) => describeDuration(Date.parse(to) - Date.parse(from) + 999)),
  column<Span>("Not counted", "prose", ({ lacks }) =>
    lacks === "ended-pods" ? "Pods that ended in this span" : "All usage",
  ),
];

function StoreNotice({ store }: { store: Usage["store"] }) {
  if (store === "loading") return <Notice tone="waiting" title="The stored usage is still being read." />;
  const cause = STORE_FAULTS[store];
  if (!cause) return null;
  return (
    <Notice tone="waiting" title={`The scheduler cannot store usage, since ${cause}.`}>
      Its log has the fix.
    </Notice>
  );
}

function Download({ usage: { by, from, to }, url }: { usage: Usage; url: string }) {
  return (
    <a className="button" href={url} download={`usage-by-${by}-${from.slice(0, 10)}-${to.slice(0, 10)}.csv`}>
      Download CSV
    </a>
  );
}

export function UsagePage() {
  const period = { from: useParameter("from"), to: useParameter("to") };
  const query = { ...period, by: useChoice("by", GROUPINGS) };
  const answer = usePolled("/api/v1/usage", { query }, { everyMs: USAGE_POLL_MS });
  const usage = answer?.data;
  const whose = useViewer()?.listsAllPods === false ? "the pods of your namespaces" : "pods";
  return (
    <Page
      title="Usage"
      summary={usage && `What ${whose} held from ${describeUtc(usage.from)} to ${describeUtc(usage.to)} UTC.`}
    >
      {usage && <StoreNotice store={usage.store} />}
      <Panel>
        <div className="usage-period">
          <Toolbar>
            <Segments parameter="by" label="Rows" otherwise="Queues" choices={GROUPINGS} />
            <PeriodControls period={period} />
            {usage && <Download usage={usage} url={urlOf("/api/v1/usage", { query: { ...query, format: "csv" } })} />}
          </Toolbar>
        </div>
        {isReversed(period) ? (
          <Empty title="The first day is after the last">Change one of the two.</Empty>
        ) : (
          <Loaded answer={answer}>{(data) => <HoursTable usage={data} />}</Loaded>
        )}
      </Panel>
      {usage && usage.missing.length > 0 && (
        <Panel title="Missing from these figures">
          <Table label="Missing spans" columns={SPAN_COLUMNS} rows={usage.missing} />
        </Panel>
      )}
      {usage && <DecayedShares shares={usage.shares} />}
    </Page>
  );
}
