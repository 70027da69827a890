import type { MouseEvent, ReactNode } from "react";
import type { Answer } from "../api/client";
import { number } from "../format/amounts";
import type { Query } from "../routing/address";
import { changeQuery, PAGE_SIZE, useListQuery } from "../routing/navigation";
import { showPanelStart } from "../routing/places";
import { Empty, Loaded } from "./status";

interface Props<Row> {
  answer: Answer<{ total: number; items: Row[] }> | undefined;
  /** Whether anything but the search narrows the list. */
  filtered?: boolean;
  /** For a list that is empty with no search or filter. */
  empty: ReactNode;
  children: (rows: Row[]) => ReactNode;
}

export function NoMatch() {
  return <Empty title="Nothing matches">Search for fewer words, or remove a filter.</Empty>;
}

/** Shows another page of a list from its start. At the list's end it keeps the focus, which `disabled` would drop. */
export function PageButton({ to, children }: { to: Query | false; children: string }) {
  const turn = ({ currentTarget }: MouseEvent) => {
    if (!to) return;
    changeQuery(to);
    showPanelStart(currentTarget);
  };
  return (
    <button aria-disabled={!to} onClick={turn}>
      {children}
    </button>
  );
}

function Pager({ total }: { total: number }) {
  const { offset } = useListQuery();
  if (total <= PAGE_SIZE && offset === 0) return null;
  const page = offset / PAGE_SIZE + 1;
  const last = Math.ceil(total / PAGE_SIZE);
  return (
    <nav className="pager" aria-label="Pages of the list">
      <span>
        {page <= last && `${number(offset + 1)}–${number(Math.min(total, offset + PAGE_SIZE))} of ${number(total)}`}
      </span>
      <PageButton to={page > 1 && { page: Math.min(page - 1, last) }}>Previous</PageButton>
      <PageButton to={page < last && { page: page + 1 }}>Next</PageButton>
    </nav>
  );
}

/** One page of a list that the server has searched, sorted and cut. */
export function Paged<Row>({ answer, filtered = false, empty, children }: Props<Row>) {
  const { search } = useListQuery();
  return (
    <Loaded answer={answer}>
      {({ total, items }) => {
        if (total === 0) return filtered || search ? <NoMatch /> : empty;
        return (
          <>
            {items.length > 0 ? children(items) : <Empty title="The list ends before this page" />}
            <Pager total={total} />
          </>
        );
      }}
    </Loaded>
  );
}
