import { usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Columns, Fact, Facts, KeyValues, Page, Panel } from "../../components/layout";
import { AccountLink } from "../../components/links";
import { Gauges } from "../../components/meters";
import { Loaded, Notice } from "../../components/status";
import { column, Table } from "../../components/Table";
import { WaitingReasons } from "../../components/WaitingReasons";
import { describeQuota, number, resourcesIn } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { href } from "../../routing/address";
import { ApplicationList } from "../applications/ApplicationList";
import { FirstQueues } from "./FirstQueues";
import { queueReading, queueResources, QueueTags } from "./QueueTable";
import { parentOf } from "./tree";

const LIMIT_COLUMNS = [
  column<Api["QueueLimit"]>("For", "name", ({ kind, name }) => {
    if (name === "*") return kind === "user" ? "Each other user" : "All other groups together";
    return (
      <>
        <span className="faint">{capitalised(kind)}</span> <AccountLink kind={kind} name={name} />
      </>
    );
  }),
  column<Api["QueueLimit"]>("At most", "text", ({ max }) => describeQuota(max)),
  column<Api["QueueLimit"]>("Applications", "number", ({ maxApplications: most }) => (most ? number(most) : "–")),
];

function Settings({ detail: { queue, submitAcl, adminAcl, podGroups = {} } }: { detail: Api["QueueDetail"] }) {
  const acl = (text?: string) => text !== undefined && (text.trim() ? <code className="verbatim">{text}</code> : "–");
  return (
    <Panel title={submitAcl === undefined ? "Quota" : "Quota and access"}>
      <Facts spread>
        <Fact name="Guaranteed">{describeQuota(queue.guaranteed)}</Fact>
        <Fact name="Maximum">{describeQuota(queue.max)}</Fact>
        <Fact name="Being preempted">
          {resourcesIn(queue.preempting).length > 0 && describeQuota(queue.preempting)}
        </Fact>
        <Fact name="Applications">
          {number(queue.runningApplications)} running
          {queue.maxApplications !== undefined && `, of at most ${number(queue.maxApplications)}`}
        </Fact>
        <Fact name="Pod groups">
          {Object.entries(podGroups)
            .map(([phase, count]) => `${number(count)} ${phase.toLowerCase()}`)
            .join(", ")}
        </Fact>
        <Fact name="Submit ACL">{acl(submitAcl)}</Fact>
        <Fact name="Admin ACL">{acl(adminAcl)}</Fact>
      </Facts>
    </Panel>
  );
}

function Queue({ detail }: { detail: Api["QueueDetail"] }) {
  const { queue, subtree, limits = [], properties, waiting } = detail;
  return (
    <>
      {queue.draining && (
        <Notice tone="waiting" title="This queue is draining.">
          It is no longer in the queue file. It takes no new application, and goes when its last one ends.
        </Notice>
      )}
      <Gauges readings={queueResources([queue]).map((resource) => queueReading(queue, resource))} />
      <Columns
        main={
          <>
            {!queue.leaf && <FirstQueues title="Queues below" queues={subtree} under={queue.path} />}
            <Settings detail={detail} />
            {limits.length > 0 && (
              <Panel title="Limits on users and groups">
                <Table label="Limits" columns={LIMIT_COLUMNS} rows={limits} />
              </Panel>
            )}
          </>
        }
        side={
          <>
            <WaitingReasons reasons={waiting} queue={queue.path} />
            {properties && (
              <Panel title="Properties">
                <KeyValues entries={properties} none="None is set, here or in a queue above." />
              </Panel>
            )}
          </>
        }
      />
      <ApplicationList title="Applications" queue={queue.path} />
    </>
  );
}

export function QueuePage({ path }: { path: string }) {
  const answer = usePolled("/api/v1/queues/{path}", { path: { path } });
  const parent = parentOf(path);
  return (
    <Page
      title={path}
      trail={
        <>
          <a href={href("queues")}>Queues</a>
          {parent && <a href={href("queues", parent)}>{parent}</a>}
        </>
      }
      summary={<a href={href("events", undefined, { queue: path })}>See its events</a>}
      badges={answer?.data && <QueueTags queue={answer.data.queue} />}
    >
      <Loaded answer={answer} missing="A dynamic or draining queue goes when its last application ends.">
        {(detail) => <Queue detail={detail} />}
      </Loaded>
    </Page>
  );
}
