import { usePolled } from "../../api/polling";
import { Search, Segments, Toolbar } from "../../components/controls";
import { Panel } from "../../components/layout";
import { Paged } from "../../components/Paged";
import { Empty } from "../../components/status";
import { useChoice, useListQuery } from "../../routing/navigation";
import { PodTable } from "./PodTable";

const STATES = { waiting: "Waiting", running: "Running", leaving: "Leaving" };

export function PodList(owner: { application: string } | { node: string }) {
  const state = useChoice("state", STATES);
  const answer = usePolled("/api/v1/pods", { query: { ...useListQuery(), ...owner, state } });
  return (
    <Panel title="Pods">
      <Toolbar>
        <Search label="Search pods" />
        <Segments parameter="state" label="State" otherwise="All" choices={STATES} />
      </Toolbar>
      <Paged answer={answer} filtered={state !== undefined} empty={<Empty title="It has no pods now" />}>
        {(pods) => <PodTable label="Pods" of={"node" in owner ? "node" : "application"} pods={pods} />}
      </Paged>
    </Panel>
  );
}
