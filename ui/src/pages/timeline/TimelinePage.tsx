import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Filter, Search, Segments, Select, Toolbar } from "../../components/controls";
import { Page, Panel } from "../../components/layout";
import { Paged } from "../../components/Paged";
import { Empty } from "../../components/status";
import { inDisplayOrder, resourceTitle } from "../../format/amounts";
import { useChoice, useListQuery, useParameter } from "../../routing/navigation";
import { levelChoices } from "../nodes/nodeNames";
import { chartRows } from "./chartRows";
import { TimelineChart } from "./TimelineChart";
import { TimelineTable } from "./TimelineTable";
import { SPAN_TITLES, spanFor, timeScale } from "./timeScale";

const SHOWN = { held: "With holds" };
const FORMS = { table: "Table" };

function Jobs({ timeline, application }: { timeline: Api["Timeline"]; application?: string }) {
  const span = useChoice("span", SPAN_TITLES) ?? spanFor(timeline, application);
  const asTable = useChoice("form", FORMS) === "table";
  const [rows, now] = [chartRows(timeline), Date.parse(timeline.now)];
  const isMissing = application && !rows.some(({ lanes }) => lanes.some((lane) => lane.application === application));
  return (
    <>
      {isMissing && <p className="remark">{application} does not wait, and has no pods in these rows.</p>}
      {asTable ? (
        <TimelineTable rows={rows} now={now} />
      ) : (
        <TimelineChart rows={rows} scale={timeScale(now, span)} application={application} />
      )}
    </>
  );
}

export function TimelinePage() {
  const [level, resource, application] = [useParameter("level"), useParameter("resource"), useParameter("application")];
  const show = useChoice("show", SHOWN);
  const answer = usePolled("/api/v1/timeline", { query: { ...useListQuery(), level, resource, application, show } });
  const timeline = answer?.data;
  const resources = inDisplayOrder([...(timeline?.resources ?? []), ...(resource ? [resource] : [])]);
  return (
    <Page title="Timeline" summary="What runs until when, what is held for whom, and what fills the gaps">
      <Panel>
        <Toolbar>
          <Search label="Search nodes, labels and pods" />
          <Segments parameter="show" label="Rows" otherwise="All" choices={SHOWN} />
          <Select
            parameter="level"
            label="Grouping"
            otherwise="By node"
            choices={levelChoices(timeline?.levels ?? [], level)}
          />
          <Select
            parameter="resource"
            label="Resource"
            otherwise="GPUs or CPU"
            choices={Object.fromEntries(resources.map((name) => [name, resourceTitle(name)]))}
          />
          <Select parameter="span" label="Time shown" otherwise="Auto range" choices={SPAN_TITLES} />
          <Segments parameter="form" label="Form" otherwise="Chart" choices={FORMS} />
          <Filter parameter="application" />
        </Toolbar>
        <Paged
          answer={answer}
          filtered={show !== undefined}
          empty={<Empty title="No nodes yet">Jobs show here once they have nodes to run on.</Empty>}
        >
          {() => timeline && <Jobs timeline={timeline} application={application} />}
        </Paged>
      </Panel>
    </Page>
  );
}
