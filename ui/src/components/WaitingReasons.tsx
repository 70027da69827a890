import type { Api } from "../api/types";
import { number } from "../format/amounts";
import { describeCause } from "../format/causes";
import { href } from "../routing/address";
import { Panel } from "./layout";
import { Empty } from "./status";

const waitingIn = (queue?: string, cause?: Api["Cause"]) =>
  href("applications", undefined, { status: "waiting", cause, queue });

export function WaitingReasons({ reasons, queue }: { reasons: Api["WaitingReason"][]; queue?: string }) {
  const most = Math.max(...reasons.map(({ pods }) => pods));
  return (
    <Panel title="Why pods wait" aside={reasons.length > 0 && <a href={waitingIn(queue)}>Who waits</a>}>
      {reasons.length === 0 ? (
        <Empty title="No pod is waiting" />
      ) : (
        <ol className="reasons">
          {reasons.map(({ cause, pods, queues, queueCount }) => (
            <li key={cause}>
              <strong>
                <a href={waitingIn(queue, cause)}>{describeCause(cause)}</a>
              </strong>
              <b>{number(pods)}</b>
              <div className="reason-queues">
                {queues.map((path) => (
                  <a key={path} href={waitingIn(path, cause)}>
                    {path}
                  </a>
                ))}
                {queueCount > queues.length && (
                  <a href={waitingIn(queue, cause)}>and {number(queueCount - queues.length)} more</a>
                )}
              </div>
              <div className="reason-share">
                <span style={{ width: `${(pods * 100) / most}%` }} />
              </div>
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}
