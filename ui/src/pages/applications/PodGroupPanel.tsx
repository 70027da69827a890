import type { Api } from "../../api/types";
import { Fact, Facts, Panel } from "../../components/layout";
import { NodeLink } from "../../components/links";
import { Members } from "../../components/Members";
import { Key } from "../../components/meters";
import { Status, Tag, type Tone } from "../../components/status";
import { Duration } from "../../components/Time";
import { describeQuota, describeResources, number } from "../../format/amounts";

type PodGroup = Api["PodGroup"];

const PHASES: Record<PodGroup["phase"], { tone: Tone; meaning?: string }> = {
  Invalid: { tone: "bad" },
  Incomplete: { tone: "waiting", meaning: "Too few of its members exist." },
  Waiting: { tone: "waiting", meaning: "Its minimum waits for room." },
  Starting: { tone: "waiting", meaning: "The rest of its minimum is being bound, or is yet to be created." },
  Running: { tone: "accent" },
  Degraded: { tone: "bad", meaning: "It has lost a member of its minimum." },
  Ended: { tone: "neutral", meaning: "No member runs or waits." },
};

const DECLARED_BY: Record<PodGroup["api"], string> = {
  coscheduling: "A PodGroup of scheduling.x-k8s.io",
  volcano: "A PodGroup of scheduling.volcano.sh",
  kueue: "Kueue's keys on its pods",
};

const ROOMS_SHOWN = 10;

export function PodGroupTag({ group: { phase, placed, succeeded, minimum } }: { group: PodGroup }) {
  if (phase === "Ended") return <Tag>pod group</Tag>;
  return (
    <Tag tone={phase === "Running" ? "neutral" : PHASES[phase].tone}>
      pod group {phase.toLowerCase()}, {number(placed + succeeded)}/{number(minimum)}
    </Tag>
  );
}

function KeptRoom({ rooms }: { rooms: NonNullable<PodGroup["keptRoom"]> }) {
  return (
    <>
      {rooms.slice(0, ROOMS_SHOWN).map(({ node, size }, index) => (
        <div key={index}>
          <NodeLink name={node} /> <span className="faint">{describeResources(size)}</span>
        </div>
      ))}
      {rooms.length > ROOMS_SHOWN && <div className="faint">and {number(rooms.length - ROOMS_SHOWN)} more</div>}
    </>
  );
}

function Progress({ group: { minimum, placed, waiting, succeeded } }: { group: PodGroup }) {
  return (
    <>
      <Members
        has={placed + succeeded}
        needs={minimum}
        parts={[
          ["borrowed", succeeded],
          ["used", placed],
          ["pending", waiting],
        ]}
      />
      <span className="faint">
        {number(placed)} placed, {number(waiting)} waiting{succeeded > 0 && `, ${number(succeeded)} succeeded`}
      </span>
    </>
  );
}

export function PodGroupPanel({ group }: { group: PodGroup }) {
  const { api, phase, fault, minimum, succeeded, minResources, keptRoom, keptQuota, releaseAt } = group;
  const hasEnded = phase === "Ended";
  const legend = (
    <div className="legend">
      <Key part="borrowed">Succeeded</Key>
      <Key part="used">Placed</Key>
      <Key part="pending">Waiting</Key>
    </div>
  );
  return (
    <Panel title="Pod group" aside={!hasEnded && legend}>
      <p className="remark gang-phase">
        <Status tone={PHASES[phase].tone}>{phase}</Status>
        <span>{fault ?? PHASES[phase].meaning}</span>
      </p>
      <div className="pod-group">
        <Facts>
          <Fact name="Minimum">{hasEnded ? number(minimum) : <Progress group={group} />}</Fact>
          <Fact name="Succeeded">{hasEnded && number(succeeded)}</Fact>
          <Fact name="Minimum resources">{minResources && describeQuota(minResources)}</Fact>
          <Fact name="Room kept">{keptRoom && <KeptRoom rooms={keptRoom} />}</Fact>
          <Fact name="Quota kept">{keptQuota && describeQuota(keptQuota)}</Fact>
          <Fact name="Released whole">
            {releaseAt && (
              <>
                In <Duration to={releaseAt} />, unless it has its minimum by then
              </>
            )}
          </Fact>
          <Fact name="Declared by">{DECLARED_BY[api]}</Fact>
        </Facts>
      </div>
    </Panel>
  );
}
