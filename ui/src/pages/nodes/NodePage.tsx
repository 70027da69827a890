import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Columns, KeyValues, Page, Panel } from "../../components/layout";
import { Gauges } from "../../components/meters";
import { Loaded, Notice } from "../../components/status";
import { resourcesIn } from "../../format/amounts";
import { href } from "../../routing/address";
import { PodList } from "../pods/PodList";
import { PodTable } from "../pods/PodTable";
import { NodeDevices } from "./NodeDevices";
import { nodeReading, NodeTags } from "./NodeTable";

function Taints({ taints }: { taints: string[] }) {
  if (taints.length === 0) return <p className="remark">It has none.</p>;
  return (
    <ul className="key-values">
      {taints.map((taint) => (
        <li key={taint}>{taint}</li>
      ))}
    </ul>
  );
}

function Node({ detail }: { detail: Api["NodeDetail"] }) {
  const { node, labels, taints, claimants: nominees } = detail;
  const resources = resourcesIn(node.capacity, node.used, node.foreign, node.lost);
  return (
    <>
      {node.faulty && (
        <Notice tone="bad" title={`${node.states.join(", ")}.`}>
          <code>kubectl describe node {node.name}</code> shows its conditions, its capacity and what is allocatable.
        </Notice>
      )}
      <Gauges readings={resources.map((resource) => nodeReading(node, resource))} />
      <Columns
        main={
          <>
            {nominees.length > 0 && (
              <Panel
                title="Nominated pods"
                aside={<span className="faint">Waiting pods with a right to this node</span>}
              >
                <PodTable label="Nominated pods" of="node" pods={nominees} />
              </Panel>
            )}
            <NodeDevices detail={detail} />
            <PodList node={node.name} />
          </>
        }
        side={
          <>
            <Panel title="Labels">
              <KeyValues entries={labels} none="It has none." />
            </Panel>
            <Panel title="Taints">
              <Taints taints={taints} />
            </Panel>
          </>
        }
      />
    </>
  );
}

export function NodePage({ name }: { name: string }) {
  const answer = usePolled("/api/v1/nodes/{name}", { path: { name } });
  return (
    <Page
      title={name}
      trail={<a href={href("nodes")}>Nodes</a>}
      badges={answer?.data && <NodeTags node={answer.data.node} />}
      summary={<a href={href("events", undefined, { node: name, level: "detail" })}>See its events</a>}
    >
      <Loaded answer={answer} missing="It may have left the cluster.">
        {(detail) => <Node detail={detail} />}
      </Loaded>
    </Page>
  );
}
