import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Search, Segments, Toolbar } from "../../components/controls";
import { Count } from "../../components/Count";
import { Page, Panel } from "../../components/layout";
import { AccountLink, QueueLink } from "../../components/links";
import { Meter } from "../../components/meters";
import { Paged } from "../../components/Paged";
import { Empty, Tag } from "../../components/status";
import { column, Table } from "../../components/Table";
import { counted, describeResources, inDisplayOrder, resourceTitle } from "../../format/amounts";
import { useChoice, useListQuery } from "../../routing/navigation";

type Account = Api["Account"];

const KINDS = { user: "Users", group: "Groups" };

function describeHeld([resource, pods]: [string, number]): string {
  return `${counted(pods, "pod")} held by the limit on ${resourceTitle(resource)}`;
}

/** A limit can hold pods back well before it is reached, since the next pod or gang must fit whole. */
function LimitTags({ limits }: { limits: Api["AccountLimit"][] }) {
  const highest = Math.max(...limits.map(({ percent }) => percent));
  return (
    <>
      {highest >= 100 && <Tag tone="waiting">{highest > 100 ? "over a limit" : "at a limit"}</Tag>}
      {limits.some(({ heldPods }) => heldPods) && <Tag tone="waiting">held by a limit</Tag>}
    </>
  );
}

function Limit({ limit }: { limit: Api["AccountLimit"] }) {
  const { queue, used, max, runningApplications, maxApplications, heldPods } = limit;
  return (
    <>
      <div className="account-limit">
        <QueueLink path={queue} />
        {inDisplayOrder(Object.keys(max)).map((resource) => (
          <Meter key={resource} titled resource={resource} used={used[resource] ?? 0} limit={max[resource]} />
        ))}
        {maxApplications !== undefined && (
          <Meter titled resource="applications" used={runningApplications} limit={maxApplications} />
        )}
      </div>{" "}
      {heldPods && <p className="demand">{Object.entries(heldPods).map(describeHeld).join(", ")}</p>}
    </>
  );
}

const COLUMNS = [
  column<Account>("Name", "name", ({ kind, name, limits }) => (
    <>
      {kind === "group" && name === "*" ? "All other groups" : <AccountLink kind={kind} name={name} />}
      {kind === "group" && <Tag>group</Tag>}
      <LimitTags limits={limits} />
    </>
  )),
  column<Account>("Uses", "text", ({ used }) => describeResources(used)),
  column<Account>("Applications", "number", ({ runningApplications }) => <Count value={runningApplications} />),
  column<Account>("Pods", "number", ({ used }) => <Count value={used.pods} />),
  column<Account>("Limits", "prose", ({ limits }) =>
    limits.length > 0 ? (
      limits.map((limit) => <Limit key={limit.queue} limit={limit} />)
    ) : (
      <span className="faint">No limit</span>
    ),
  ),
];

export function AccountsPage() {
  const kind = useChoice("kind", KINDS);
  const answer = usePolled("/api/v1/accounts", { query: { ...useListQuery(), kind } });
  return (
    <Page title="Users and groups" summary="Those held by a limit come first, then those nearest to one.">
      <Panel>
        <Toolbar>
          <Search label="Search users and groups" />
          <Segments parameter="kind" label="Kind" otherwise="All" choices={KINDS} />
        </Toolbar>
        <Paged
          answer={answer}
          empty={
            kind === "group" ? (
              <Empty title="No group is being counted">
                A group appears while a <code>limits</code> entry in the queue file charges it.
              </Empty>
            ) : (
              <Empty title="Nobody has work here">A user appears with their first pod.</Empty>
            )
          }
        >
          {(rows) => (
            <Table label="Users and groups" columns={COLUMNS} rows={rows} rowKey={(row) => `${row.kind} ${row.name}`} />
          )}
        </Paged>
      </Panel>
    </Page>
  );
}
