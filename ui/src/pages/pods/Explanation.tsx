import type { Api } from "../../api/types";
import { Fact, Facts } from "../../components/layout";
import { ApplicationLink, NodeLink, QueueLink } from "../../components/links";
import { Meter } from "../../components/meters";
import { Duration, Time } from "../../components/Time";
import { counted, describeAmount, describeQuota, describeResources, number, resourcesIn } from "../../format/amounts";
import { capitalised, describeCause } from "../../format/causes";

export function Placement({ steps }: { steps: Api["Placement"] }) {
  return (
    <Facts>
      {steps.map(({ rule, outcome }, index) => (
        <Fact key={index} name={rule}>
          {capitalised(outcome)}
        </Fact>
      ))}
    </Facts>
  );
}

function Limit(props: { limit: Api["Limit"] }) {
  const { kind, name, queue, resource, used, limit, asked, jobAsks, askedAhead } = props.limit;
  return (
    <>
      {capitalised(kind)} {kind === "queue" ? <QueueLink path={name} /> : name}
      {kind !== "queue" && queue && (
        <>
          {" "}
          in <QueueLink path={queue} />
        </>
      )}{" "}
      may use {describeAmount(resource, limit)}.
      {jobAsks > asked && ` The whole job needs ${describeAmount(resource, jobAsks)}.`}
      {askedAhead > 0 && ` The jobs before it need ${describeAmount(resource, askedAhead)}.`}
      <Meter resource={resource} used={used} limit={limit} pending={jobAsks} />
    </>
  );
}

function Nodes({ nodes: { total, counts = [], nearestMiss, reserved } }: { nodes: Api["Nodes"] }) {
  return (
    <>
      <Fact name="Nodes">
        {total === 0 && "The cluster has none."}
        {counts.map(({ reason, nodes }) => (
          <div key={reason}>
            <span className="faint">{`${number(nodes)} of ${number(total)}:`}</span> {reason}
          </div>
        ))}
      </Fact>
      {nearestMiss && (
        <Fact name="Nearest miss">
          <NodeLink name={nearestMiss.node} />
          {nearestMiss.lacking && ` lacks ${describeQuota(nearestMiss.lacking, Math.ceil)}`}
          {nearestMiss.reason && `: ${nearestMiss.reason}`}
        </Fact>
      )}
      <Fact name="Kept for it">{reserved && <NodeLink name={reserved} />}</Fact>
    </>
  );
}

function Domain({ domain }: { domain: Api["Domain"] }) {
  const { level, members, closest, hasOtherMembers, membersWithRoom, lacking } = domain;
  return (
    <>
      <Fact name="Topology">
        One <code>{level}</code> for {counted(members, "member")}
        {!closest && ". No node has that label."}
      </Fact>
      {closest && (
        <Fact name={hasOtherMembers ? "Its gang is in" : "Closest domain"}>
          <code>{closest}</code> has room for {number(membersWithRoom)}
          {lacking &&
            resourcesIn(lacking).some((name) => name !== "pods") &&
            `, and lacks ${describeResources(lacking, Math.ceil)}`}
        </Fact>
      )}
    </>
  );
}

function HolderName({ holder: { application, queue, foreign, applications = 0 } }: { holder: Api["Holder"] }) {
  if (foreign) return "Other schedulers’ pods";
  return (
    <>
      {application ? <ApplicationLink id={application} /> : counted(applications, "other application")} in{" "}
      {queue ? <QueueLink path={queue} /> : "further queues"}
    </>
  );
}

function Holders({ holders }: { holders: Api["Holder"][] }) {
  return holders.map((holder) => {
    const { application, queue, foreign, used, placeholders, held } = holder;
    const amounts = [
      used && describeResources(used),
      placeholders && `placeholders hold ${describeResources(placeholders)}`,
      held && `${describeResources(held)} held for waiting pods`,
    ];
    return (
      <div key={`${application} ${queue} ${foreign}`}>
        <HolderName holder={holder} /> <span className="faint">{amounts.filter(Boolean).join("; ")}</span>
      </div>
    );
  });
}

function Preemption({ preemption: { outlook, text, at, victims } }: { preemption: Api["Preemption"] }) {
  return (
    <>
      {capitalised(text)}
      {at && (
        <span className="faint">
          {" "}
          ({outlook === "under-way" ? "due by" : "next try at"} <Time at={at} />)
        </span>
      )}
      {victims && <div className="faint">{victims.join(", ")}</div>}
    </>
  );
}

/** Why a pod waits. It stands for `pods` of its kind, if that is given. */
export function Explanation({ explanation, pods }: { explanation: Api["PodExplanation"]; pods?: number }) {
  const { name, created, request, cause, summary, limit, nodes, turnOf, holders, podsAhead } = explanation;
  const { preemption, policies, remedies, placement, placeholders, domain } = explanation;
  return (
    <article className="explanation">
      <header>
        <h3>{describeCause(cause)}</h3>
        <span className="faint">
          {pods && pods > 1 ? `${counted(pods, "pod")} like ${name}` : name} · {describeResources(request)} ·{" "}
          <Duration from={created} />
        </span>
      </header>
      <p>{capitalised(summary)}</p>
      <Facts>
        <Fact name="Limit">{limit && <Limit limit={limit} />}</Fact>
        {domain && <Domain domain={domain} />}
        {nodes && <Nodes nodes={nodes} />}
        <Fact name="Goes first">{turnOf && <ApplicationLink id={turnOf} />}</Fact>
        <Fact name="Held by">{holders && <Holders holders={holders} />}</Fact>
        <Fact name="Ahead of it">{podsAhead ? `${counted(podsAhead, "pod")} of its queue` : undefined}</Fact>
        <Fact name="Preemption">{preemption && <Preemption preemption={preemption} />}</Fact>
        <Fact name="Policies">
          {policies?.map((policy) => (
            <div key={policy}>{policy}</div>
          ))}
        </Fact>
        <Fact name="What would help">
          {remedies?.map((remedy) => (
            <div key={remedy}>{capitalised(remedy)}</div>
          ))}
        </Fact>
      </Facts>
      {placement && <Placement steps={placement} />}
      {placeholders?.map((placeholder) => (
        <Explanation key={placeholder.name} explanation={placeholder} />
      ))}
    </article>
  );
}
