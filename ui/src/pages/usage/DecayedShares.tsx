import type { Api } from "../../api/types";
import { Panel } from "../../components/layout";
import { QueueLink } from "../../components/links";
import { Empty } from "../../components/status";
import { column, Table } from "../../components/Table";
import { describeDuration } from "../../format/time";

type Share = Api["DecayedShare"];

const COLUMNS = [
  column<Share>("Queue", "name", ({ queue }) => <QueueLink path={queue} />),
  column<Share>("Decayed share", "number", ({ share }) => `${(share * 100).toFixed(1)}%`),
  column<Share>("Half-life", "number", ({ halfLifeSeconds }) => describeDuration(halfLifeSeconds * 1000)),
];

export function DecayedShares({ shares = [] }: { shares: Share[] | undefined }) {
  return (
    <Panel title="Decayed shares">
      {shares.length === 0 ? (
        <Empty title="No queue is ordered by its past use">
          A queue has a decayed share if its parent has the property <code>alicorn.fairshare.halfLife</code>.
        </Empty>
      ) : (
        <>
          <Table label="Decayed shares" columns={COLUMNS} rows={shares} rowKey={({ queue }) => queue} />
          <p className="remark">
            As of now, whatever the period. A share is a queue's past use of its dominant resource, against its
            guarantee or else its nearest maximum. Among siblings of one priority, the lowest goes first.
          </p>
        </>
      )}
    </Panel>
  );
}
