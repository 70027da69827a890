import type { ReactNode } from "react";
import type { Answer } from "../api/client";
import { number } from "../format/amounts";
import { changeQuery, PAGE_SIZE, useListQuery } from "../routing/navigation";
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
      <button disabled={page === 1} onClick={() => changeQuery({ page: Math.min(page - 1, last) })}>
        Previous
      </button>
      <button disabled={page >= last} onClick={() => changeQuery({ page: page + 1 })}>
        Next
      </button>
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
