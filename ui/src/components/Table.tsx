import { flexRender, getCoreRowModel, useReactTable, type ColumnDef } from "@tanstack/react-table";
import { Fragment, type ReactNode } from "react";

/** How a column is laid out: see table.css. */
type Kind = "name" | "text" | "short" | "number" | "meter" | "prose";

declare module "@tanstack/react-table" {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- a merged declaration must repeat the parameters
  interface ColumnMeta<TData, TValue> {
    kind: Kind;
    title: string;
  }
}

export type Column<Row> = ColumnDef<Row>;

/** Make columns once, outside a render: a new one mounts its cells afresh, and they lose the focus. */
export function column<Row>(title: string, kind: Kind, cell: (row: Row) => ReactNode): Column<Row> {
  return { id: title, meta: { kind, title }, cell: ({ row }) => cell(row.original) };
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Needed where rows come and go. */
  rowKey?: (row: Row) => string;
  /** Shown below a row, at its full width. */
  detail?: (row: Row) => ReactNode;
}

export function Table<Row>({ label, columns, rows, rowKey, detail }: Props<Row>) {
  const table = useReactTable({
    columns,
    data: rows,
    getRowId: rowKey,
    getCoreRowModel: getCoreRowModel(),
    manualPagination: true,
  });
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {table.getVisibleLeafColumns().map(({ id, columnDef: { meta } }) => (
              <th key={id} scope="col" className={meta?.kind}>
                {meta?.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.getRowModel().rows.map((row) => {
            const below = detail?.(row.original);
            return (
              <Fragment key={row.id}>
                <tr>
                  {row.getVisibleCells().map(({ id, column: { columnDef }, getContext }) => (
                    <td key={id} className={columnDef.meta?.kind} data-title={columnDef.meta?.title}>
                      <div className="cell">{flexRender(columnDef.cell, getContext())}</div>
                    </td>
                  ))}
                </tr>
                {below && (
                  <tr className="detail">
                    <td colSpan={columns.length}>{below}</td>
                  </tr>
                )}
              </Fragment>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
