import { describeDuration, describeTime } from "../../format/time";
import type { Lane } from "./lanes";
import type { TimeScale } from "./timeScale";

interface Props {
  lane: Lane;
  scale: TimeScale;
  /** Whether the row is about this job alone, so that the bar has room for its start in place of its name. */
  alone: boolean;
  looks: string;
  onPoint: () => void;
  onOpen: () => void;
}

/** The wait or the hold, if there is one, and then the run. */
export function LaneBar({ lane, scale: { now, placeOf }, alone, looks, onPoint, onOpen }: Props) {
  const waits = lane.waitsFrom !== undefined;
  const start = lane.start && Date.parse(lane.start.at);
  const from = placeOf(start ?? (waits ? Infinity : -Infinity));
  const to = placeOf(lane.end ? Date.parse(lane.end.at) : Infinity);
  const between = (left: number, right: number) => ({
    left: `${left}%`,
    width: `${right - left}%`,
    top: `${lane.top}%`,
    height: `${lane.height}%`,
  });
  const end = lane.end ? `end-${lane.end.basis}` : "end-unknown";
  const starts = lane.startsInPart ? "first pod" : "starts";
  const startsIn = start === undefined ? "no known start" : `${starts} in ${describeDuration(start - now)}`;
  return (
    <div className={`lane kind-${lane.kind} ${looks}`} onMouseEnter={onPoint} onClick={onOpen}>
      {lane.waitsFrom !== undefined && (
        <div className="lane-wait" style={between(placeOf(lane.waitsFrom), from)}>
          {(alone || from === 100) && <span>{alone ? startsIn : `held for ${lane.title}, ${startsIn}`}</span>}
        </div>
      )}
      {from < 100 && (
        <div className={`lane-run ${end}`} style={between(from, to)}>
          <span>
            {alone && start !== undefined ? describeTime(start, now) : lane.title} <small>{lane.size}</small>
          </span>
        </div>
      )}
    </div>
  );
}
