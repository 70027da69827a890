import { useMemo, type ReactNode } from "react";
import { resourceTitle } from "../format/amounts";
import { column, type Column } from "./Table";

/** More do not fit on a laptop. The page of a queue or node has them all. */
const MOST_COLUMNS = 4;

/**
 * A column for each of the first resources but pods, so pass them through `scarceFirst`. They stay the same from poll
 * to poll, provided that `cell` does.
 */
export function useResourceColumns<Row>(
  resources: string[],
  cell: (row: Row, resource: string) => ReactNode,
): Column<Row>[] {
  const names = JSON.stringify(resources.filter((name) => name !== "pods").slice(0, MOST_COLUMNS));
  return useMemo(
    () => (JSON.parse(names) as string[]).map((name) => column(resourceTitle(name), "meter", (row) => cell(row, name))),
    [names, cell],
  );
}
