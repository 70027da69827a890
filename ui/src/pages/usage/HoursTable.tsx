import { useMemo } from "react";
import type { Api } from "../../api/types";
import { Search, Select, Toolbar } from "../../components/controls";
import { AccountLink, QueueLink } from "../../components/links";
import { Paged } from "../../components/Paged";
import { Empty } from "../../components/status";
import { column, Table } from "../../components/Table";
import { describeShare } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { useChoice, useListQuery } from "../../routing/navigation";
import { describeHours, hoursTitle, secondsOf, sortedBy, totalsOf, type UsageRow } from "./hours";

type Usage = Api["Usage"];

const MERGED = "(other)";
/** Tenants can name any number of resources. The CSV has all of them. */
const MOST_RESOURCES = 12;

function Name({ by, row: { name, queueIsAbsent } }: { by: Usage["by"]; row: UsageRow }) {
  if (name === MERGED || by === "namespace") return name;
  return by === "queue" ? <QueueLink path={name} isAbsent={queueIsAbsent} /> : <AccountLink name={name} />;
}

function Hours({ row, resource, total }: { row: UsageRow; resource: string; total: number }) {
  const seconds = secondsOf(row.resourceSeconds, resource);
  const ofPlaceholders = secondsOf(row.placeholderSeconds, resource);
  return (
    <>
      <span className={seconds === 0 ? "faint" : undefined}>{describeHours(resource, seconds)}</span>
      {seconds > 0 && <span className="faint of-total">{describeShare(seconds, total)}</span>}
      {ofPlaceholders > 0 && <small>placeholders: {describeHours(resource, ofPlaceholders)}</small>}
    </>
  );
}

export function HoursTable({ usage: { by, rows } }: { usage: Usage }) {
  const totals = useMemo(() => totalsOf(rows), [rows]);
  const shown = useMemo(() => [...totals].slice(0, MOST_RESOURCES), [totals]);
  // The names' column outlasts new totals, so that its links keep the focus.
  const names = useMemo(() => column<UsageRow>(capitalised(by), "name", (row) => <Name by={by} row={row} />), [by]);
  const columns = useMemo(
    () => [
      names,
      ...shown.map(([resource, total]) =>
        column<UsageRow>(hoursTitle(resource), "number", (row) => (
          <Hours row={row} resource={resource} total={total} />
        )),
      ),
    ],
    [names, shown],
  );
  const sorts = Object.fromEntries(shown.map(([resource]) => [resource, `By ${hoursTitle(resource)}`]));
  const { search = "", offset, limit } = useListQuery();
  const found = sortedBy(useChoice("sort", sorts), rows).filter(({ name }) =>
    name.toLowerCase().includes(search.trim().toLowerCase()),
  );
  if (rows.length === 0) return <Empty title="No usage is on record for this period" />;
  return (
    <div className="usage-hours">
      <Toolbar>
        <Search label={`Search ${by}s`} />
        <Select parameter="sort" label="Order" otherwise="By name" choices={sorts} />
      </Toolbar>
      <Paged answer={{ data: { total: found.length, items: found.slice(offset, offset + limit) } }} empty={null}>
        {(page) => <Table label="Usage" columns={columns} rows={page} rowKey={({ name }) => name} />}
      </Paged>
      <p className="remark">
        In all:{" "}
        {shown.map(([resource, total]) => `${describeHours(resource, total)} ${hoursTitle(resource)}`).join(" · ")}.
        {by === "queue" && " A queue's row leaves out the queues below it."}
        {totals.size > shown.length && ` The CSV has ${totals.size - shown.length} more resources.`}
      </p>
    </div>
  );
}
