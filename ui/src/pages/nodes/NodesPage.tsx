import { usePolled } from "../../api/polling";
import { Search, Select, Toolbar } from "../../components/controls";
import { Page, Panel } from "../../components/layout";
import { Paged } from "../../components/Paged";
import { Empty } from "../../components/status";
import { inDisplayOrder, number, resourceTitle } from "../../format/amounts";
import { useChoice, useListQuery, useParameter } from "../../routing/navigation";
import { HeatMap } from "./HeatMap";
import { NodeTable } from "./NodeTable";

const ORDERS = { fullest: "Fullest first", emptiest: "Emptiest first" };

export function NodesPage() {
  const list = useListQuery();
  const resource = useParameter("resource");
  const map = usePolled("/api/v1/node-map", { query: { search: list.search, resource } })?.data;
  const answer = usePolled("/api/v1/nodes", { query: { ...list, resource, sort: useChoice("sort", ORDERS) } });
  const resources = inDisplayOrder([...(map?.resources ?? []), ...(resource ? [resource] : [])]);
  return (
    <Page title="Nodes" summary={map && `${number(map.names.length)} ${list.search ? "found" : "in the cluster"}`}>
      <Panel>
        <Toolbar>
          <Search label="Search names and labels" />
          <Select
            parameter="resource"
            label="Resource"
            otherwise="Fullest resource"
            choices={Object.fromEntries(resources.map((name) => [name, resourceTitle(name)]))}
          />
          <Select parameter="sort" label="Order" otherwise="By name" choices={ORDERS} />
        </Toolbar>
        {map && <HeatMap map={map} />}
        <Paged
          answer={answer}
          empty={
            <Empty title="No nodes yet">
              Add one to the cluster. <code>kubectl get nodes</code> shows what Kubernetes has.
            </Empty>
          }
        >
          {(nodes) => <NodeTable nodes={nodes} resource={resource} />}
        </Paged>
      </Panel>
    </Page>
  );
}
