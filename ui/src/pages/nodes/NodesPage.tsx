import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Filter, Search, Select, Toolbar } from "../../components/controls";
import { Page, Panel } from "../../components/layout";
import { ApplicationLink } from "../../components/links";
import { Paged } from "../../components/Paged";
import { Empty } from "../../components/status";
import { counted, inDisplayOrder, number, resourceTitle } from "../../format/amounts";
import { href } from "../../routing/address";
import { useChoice, useListQuery, useParameter } from "../../routing/navigation";
import { HeatMap } from "./HeatMap";
import { levelChoices } from "./nodeNames";
import { NodeTable } from "./NodeTable";

const ORDERS = { fullest: "Fullest first", emptiest: "Emptiest first" };

/** No node has this label, so all are in one domain. */
const UNGROUPED = "-";

function WhereItRuns({ map, application }: { map: Api["NodeMap"]; application: string }) {
  const isSearched = Boolean(useListQuery().search);
  const lit = new Set([...map.members, ...map.heldForMembers]);
  const domains = map.domains.filter(({ nodes }) => nodes.some((node) => lit.has(node)));
  const phrases = [
    map.members.length > 0 && `runs on ${counted(map.members.length, "node")}`,
    map.heldForMembers.length > 0 && `holds room on ${counted(map.heldForMembers.length, "node")}`,
  ].filter(Boolean);
  const place = domains.length === 1 ? domains[0]?.name : counted(domains.length, "domain");
  return (
    <p className="remark">
      <ApplicationLink id={application} /> {phrases.join(" and ") || "has no pods on these nodes, and holds none"}
      {isSearched && phrases.length > 0 && " of those found"}
      {domains.length > 0 && domains.every(({ name }) => name) && `, in ${place}`}.{" "}
      <a href={href("timeline", undefined, { application })}>See it on the timeline</a>
    </p>
  );
}

export function NodesPage() {
  const list = useListQuery();
  const resource = useParameter("resource");
  const application = useParameter("application");
  const level = useParameter("level");
  const map = usePolled("/api/v1/node-map", { query: { search: list.search, resource, level, application } })?.data;
  const answer = usePolled("/api/v1/nodes", {
    query: { ...list, resource, application, sort: useChoice("sort", ORDERS) },
  });
  const resources = inDisplayOrder([...(map?.resources ?? []), ...(resource ? [resource] : [])]);
  return (
    <Page title="Nodes" summary={map && `${number(map.names.length)} ${list.search ? "found" : "in the cluster"}`}>
      <Panel>
        <Toolbar>
          <Search label="Search names, labels and pods" />
          <Select
            parameter="resource"
            label="Resource"
            otherwise="Fullest resource"
            choices={Object.fromEntries(resources.map((name) => [name, resourceTitle(name)]))}
          />
          {map && (map.levels.length > 0 || level) && (
            <Select
              parameter="level"
              label="Grouping"
              otherwise="By topology"
              choices={{ ...levelChoices(map.levels, level), [UNGROUPED]: "Not grouped" }}
            />
          )}
          <Select parameter="sort" label="Order" otherwise="By name" choices={ORDERS} />
          <Filter parameter="application" />
        </Toolbar>
        {map && application && <WhereItRuns map={map} application={application} />}
        {map && <HeatMap map={map} application={application} />}
        <Paged
          answer={answer}
          filtered={application !== undefined}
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
