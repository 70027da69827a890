import type { Api } from "../../api/types";
import { useViewer } from "../../api/viewer";
import { Fact, Facts, Panel } from "../../components/layout";
import { Duration } from "../../components/Time";
import { capitalised } from "../../format/causes";
import { Health } from "./Health";

export function SchedulerPanel({ overview }: { overview: Api["Overview"] }) {
  const viewer = useViewer();
  return (
    <Panel title="Scheduler">
      <Facts>
        <Fact name="Health">{viewer?.administrator && <Health overview={overview} />}</Fact>
        <Fact name={capitalised(overview.role)}>{overview.replica}</Fact>
        <Fact name="Up for">
          <Duration from={overview.started} />
        </Fact>
        <Fact name="Version">{overview.version}</Fact>
      </Facts>
    </Panel>
  );
}
