import { SLOW_POLL_MS, usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { Columns, Fact, Facts, Page, Panel } from "../../components/layout";
import { AccountLink, QueueLink } from "../../components/links";
import { Empty, Loaded, Notice } from "../../components/status";
import { Duration, Time } from "../../components/Time";
import { describeResources, number } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { href } from "../../routing/address";
import { EventTable } from "../events/EventTable";
import { Explanation, Placement } from "../pods/Explanation";
import { PodList } from "../pods/PodList";
import { GangPanel } from "./GangPanel";
import { PodGroupPanel } from "./PodGroupPanel";
import { ApplicationState } from "./states";

type Detail = Api["ApplicationDetail"];

function WhyItWaits({ id }: { id: string }) {
  const answer = usePolled("/api/v1/explain/applications/{id}", { path: { id } }, { everyMs: SLOW_POLL_MS });
  return (
    <Panel title="Why it waits">
      <Loaded answer={answer}>
        {({ waiting, summary }) =>
          waiting?.map(({ pods, first }) => (
            <Explanation key={`${first.namespace}/${first.name}`} explanation={first} pods={pods} />
          )) ?? <Empty title={capitalised(summary)} />
        }
      </Loaded>
    </Panel>
  );
}

function Summary({ detail: { application, groups, peak } }: { detail: Detail }) {
  const { queue, user, used, pending, runningPods, waitingPods, finished } = application;
  return (
    <Panel title="Summary">
      <Facts>
        <Fact name="Queue">
          <QueueLink path={queue} />
        </Fact>
        <Fact name="User">
          <AccountLink name={user} />
        </Fact>
        <Fact name="Groups">{groups.join(", ")}</Fact>
        <Fact name="Pods">{!finished && `${number(runningPods)} running, ${number(waitingPods)} waiting`}</Fact>
        <Fact name="Uses">{!finished && describeResources(used)}</Fact>
        <Fact name="Waits for">{waitingPods > 0 && describeResources(pending)}</Fact>
        <Fact name="Peak">{describeResources(peak)}</Fact>
      </Facts>
    </Panel>
  );
}

function Timeline({ detail: { application, timeline } }: { detail: Detail }) {
  const events = href("events", undefined, { kind: "application", name: application.id, level: "detail" });
  return (
    <Panel title="Timeline" aside={<a href={events}>Events</a>}>
      <ol className="timeline">
        {timeline.map(({ at, state }, index) => {
          const next = timeline[index + 1];
          return (
            <li key={index}>
              <ApplicationState state={state} />
              <span className="faint">{(next ?? !application.finished) && <Duration from={at} to={next?.at} />}</span>
              <Time at={at} />
            </li>
          );
        })}
      </ol>
    </Panel>
  );
}

function Story({ detail: { application, gang, podGroup, placement, preemptions } }: { detail: Detail }) {
  const { id, state, waitingPods, finished } = application;
  return (
    <>
      {placement && placement.length > 0 && (
        <Panel title="What the placement rules did">
          <Placement steps={placement} />
        </Panel>
      )}
      {waitingPods > 0 && state !== "Rejected" && <WhyItWaits id={id} />}
      {gang && <GangPanel gang={gang} />}
      {podGroup && <PodGroupPanel group={podGroup} />}
      {finished ? (
        <Panel title="Pods">
          <Empty title="It has no pods here now">Pods are listed only while their application is live.</Empty>
        </Panel>
      ) : (
        <PodList application={id} />
      )}
      {preemptions.length > 0 && (
        <Panel title="Preemptions">
          <EventTable label="Preemptions" events={preemptions} />
        </Panel>
      )}
    </>
  );
}

export function ApplicationPage({ id }: { id: string }) {
  const answer = usePolled("/api/v1/applications/{id}", { path: { id } });
  return (
    <Page
      title={id}
      trail={<a href={href("applications")}>Applications</a>}
      badges={answer?.data && <ApplicationState state={answer.data.application.state} />}
    >
      <Loaded answer={answer} missing="Finished applications are forgotten after a while, and at a restart.">
        {(detail) => (
          <>
            {detail.application.state === "Rejected" && (
              <Notice tone="bad" title="It was rejected.">
                {capitalised(detail.application.reason?.replace(/^application rejected: /, "") ?? "")}
              </Notice>
            )}
            <Columns
              main={<Story detail={detail} />}
              side={
                <>
                  <Summary detail={detail} />
                  <Timeline detail={detail} />
                </>
              }
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
