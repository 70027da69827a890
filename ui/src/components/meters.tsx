import { bareAmount, describeAmount, describeShare, resourceTitle } from "../format/amounts";
import { meterParts, type Part, type Reading } from "./meterParts";

type Props = Reading & { resource: string };

function inWords({ resource, used, limit, guaranteed, foreign, pending }: Props): string {
  const phrases = [
    `${describeAmount(resource, used)} used`,
    foreign && `${describeAmount(resource, foreign)} used by other schedulers`,
    guaranteed && `${describeAmount(resource, guaranteed)} guaranteed`,
    limit !== undefined && `at most ${describeAmount(resource, limit)}`,
    pending && `${describeAmount(resource, pending)} waiting`,
  ];
  return phrases.filter(Boolean).join(", ");
}

function Bar(props: Props) {
  const { parts, mark } = meterParts(props);
  const words = inWords(props);
  return (
    <div className="bar" role="img" aria-label={words} title={words}>
      <div>
        {parts.map(({ part, percent }) => (
          <span key={part} className={part} style={{ width: `${percent}%` }} />
        ))}
      </div>
      {mark !== undefined && <i style={{ left: `${mark}%` }} />}
    </div>
  );
}

/** For a table's cell: the numbers above a bar. */
export function Meter(props: Props & { titled?: boolean }) {
  const { resource, used, limit, foreign = 0, pending = 0, titled } = props;
  return (
    <div className="meter-cell">
      <div>
        {titled && <span className="meter-title">{resourceTitle(resource)}</span>}
        <span className={used + foreign === 0 ? "faint" : undefined}>{bareAmount(resource, used + foreign)}</span>
        {limit !== undefined && <span className="faint"> / {bareAmount(resource, limit)}</span>}
        {pending > 0 && <span className="demand">+{bareAmount(resource, pending)}</span>}
      </div>
      <Bar {...props} />
    </div>
  );
}

function Gauge(props: Props) {
  const { resource, used, limit, guaranteed = 0, foreign = 0, pending = 0 } = props;
  const taken = used + foreign;
  return (
    <li>
      <h3>{resourceTitle(resource)}</h3>
      <div className="gauge-figures">
        <strong>{bareAmount(resource, taken)}</strong>
        <span>{limit === undefined ? "with no maximum" : `of ${describeLimit(resource, limit)}`}</span>
        {limit !== undefined && <b>{describeShare(taken, limit)}</b>}
      </div>
      <Bar {...props} />
      <div className="gauge-notes">
        {guaranteed > 0 && <Key part="guarantee">{`${bareAmount(resource, guaranteed)} guaranteed`}</Key>}
        {pending > 0 && <Key part="pending">{`${bareAmount(resource, pending)} waiting`}</Key>}
        {foreign > 0 && <Key part="foreign">{`${bareAmount(resource, foreign)} foreign`}</Key>}
      </div>
    </li>
  );
}

/** The heading names the resource, but only "cores" says what CPU is counted in. */
function describeLimit(resource: string, limit: number): string {
  return resource === "vcore" ? describeAmount(resource, limit) : bareAmount(resource, limit);
}

/** A page's headline: one large figure for each resource. */
export function Gauges({ readings }: { readings: Props[] }) {
  if (readings.length === 0) return null;
  return (
    <ul className="gauges" aria-label="Resources">
      {readings.map((reading) => (
        <Gauge key={reading.resource} {...reading} />
      ))}
    </ul>
  );
}

/** One entry of a legend. */
export function Key({ part, children }: { part: Part | "guarantee"; children: string }) {
  return (
    <span className="key">
      <i className={part} />
      {children}
    </span>
  );
}
