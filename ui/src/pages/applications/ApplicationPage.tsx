import { SLOW_POLL_MS, usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { mayOpen, useViewer } from "../../api/viewer";
import { Columns, Fact, Facts, Page, Panel } from "../../components/layout";
import { AccountLink, QueueLink } from "../../components/links";
import { Empty, Loaded } from "../../components/status";
import { Duration, Time } from "../../components/Time";
import { describeResources, number } from "../../format/amounts";
import { capitalised } from "../../format/causes";
import { href } from "../../routing/address";
import { Explanation, Placement } from "../pods/Explanation";
import { PodList } from "../pods/PodList";
import { EndedPods, Preemptions } from "./EndedPods";
import { GangPanel } from "./GangPanel";
import { Headline } from "./Headline";
import { PodGroupPanel } from "./PodGroupPanel";
import { ApplicationState, ApplicationStatus, OUTCOMES } from "./states";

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

function describeEnded({ counts }: Detail["endedPods"]): string {
  return Object.entries(OUTCOMES)
    .flatMap(([outcome, words]) => (counts[outcome] ? `${number(counts[outcome])} ${words}` : []))
    .join(", ");
}

function Summary({ detail: { application, groups, peak, endedPods } }: { detail: Detail }) {
  const { namespace, queue, queueIsAbsent, user, used, pending, runningPods, waitingPods, finished } = application;
  return (
    <Panel title="Summary">
      <Facts>
        <Fact name="Queue">
          <QueueLink path={queue} isAbsent={queueIsAbsent} />
        </Fact>
        <Fact name="Namespace">{namespace}</Fact>
        <Fact name="User">
          <AccountLink name={user} />
        </Fact>
        <Fact name="Groups">{groups.join(", ")}</Fact>
        <Fact name="Pods">{!finished && `${number(runningPods)} running, ${number(waitingPods)} waiting`}</Fact>
        <Fact name="Ended pods">{describeEnded(endedPods)}</Fact>
        <Fact name="Uses">{!finished && describeResources(used)}</Fact>
        <Fact name="Waits for">{pending.pods !== undefined && describeResources(pending)}</Fact>
        <Fact name="Peak">{describeResources(peak)}</Fact>
      </Facts>
    </Panel>
  );
}

function Timeline({ detail: { application, timeline } }: { detail: Detail }) {
  const events = href("events", undefined, { application: application.id, level: "detail" });
  return (
    <Panel title="Timeline" aside={<a href={events}>Events</a>}>
      <ol className="timeline">
        {timeline.map(({ at, state }, index) => {
          const next = timeline[index + 1];
          return (
            <li key={index}>
              {application.finished && !next ? (
                <ApplicationStatus application={application} />
              ) : (
                <ApplicationState state={state} />
              )}
              <span className="faint">{(next ?? !application.finished) && <Duration from={at} to={next?.at} />}</span>
              <Time at={at} />
            </li>
          );
        })}
      </ol>
    </Panel>
  );
}

function Story({ detail }: { detail: Detail }) {
  const { application, gang, podGroup, placement, endedPods } = detail;
  const { id, state, waitingPods, placeholders, finished, ending } = application;
  const hasPods = !(finished ?? ending) || waitingPods + placeholders > 0;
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
      {hasPods && <PodList application={id} />}
      <EndedPods pods={endedPods} />
      <Preemptions detail={detail} />
    </>
  );
}

function NodeLinks({ id }: { id: string }) {
  return (
    <span className="page-links">
      <a href={href("nodes", undefined, { application: id })}>See it on the node map</a>
      <a href={href("timeline", undefined, { application: id })}>See it on the timeline</a>
    </span>
  );
}

export function ApplicationPage({ id }: { id: string }) {
  const answer = usePolled("/api/v1/applications/{id}", { path: { id } });
  const application = answer?.data?.application;
  const viewer = useViewer();
  const isInQueue = application && application.state !== "New" && !application.finished && !application.ending;
  return (
    <Page
      title={id}
      trail={<a href={href("applications")}>Applications</a>}
      badges={application && <ApplicationStatus application={application} />}
      summary={isInQueue && mayOpen(viewer, "nodes") && <NodeLinks id={id} />}
    >
      <Loaded answer={answer} missing="Finished applications are forgotten after a while, and at a restart.">
        {(detail) => (
          <>
            <Headline application={detail.application} />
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
