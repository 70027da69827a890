import { usePolled } from "../../api/polling";
import { Filter, Search, Toolbar } from "../../components/controls";
import { Page, Panel } from "../../components/layout";
import { Paged } from "../../components/Paged";
import { Empty } from "../../components/status";
import { useListQuery, useParameter } from "../../routing/navigation";
import { QueueLegend, QueueTable } from "./QueueTable";

export function QueuesPage() {
  const under = useParameter("under");
  const answer = usePolled("/api/v1/queues", { query: { ...useListQuery(), under } });
  return (
    <Page title="Queues" summary="Each bar runs to the most that the queue may use.">
      <Panel>
        <Toolbar>
          <Search label="Search queues" />
          <Filter parameter="under" />
          <QueueLegend />
        </Toolbar>
        <Paged
          answer={answer}
          filtered={under !== undefined}
          empty={<Empty title="No queues yet">They appear once the scheduler has read its configuration.</Empty>}
        >
          {(queues) => <QueueTable queues={queues} />}
        </Paged>
      </Panel>
    </Page>
  );
}
