import { use, useEffect, useRef } from "react";
import { ServerTime } from "../../components/Time";
import { changeQuery } from "../../routing/navigation";
import { addDays, usualPeriods, type Period } from "./period";

const OTHER = "Other days";
/** While a year is typed, the field passes through the years 2, 20 and 202. */
const EARLIEST_DAY = "2000-01-01";

/** The field keeps its own text, since a day that is half typed has no place in the address. */
function DayField({
  label,
  day,
  onChange,
}: {
  label: string;
  day: string | undefined;
  onChange: (day: string) => void;
}) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (field.current && field.current.value !== (day ?? "")) field.current.value = day ?? "";
  }, [day]);
  return (
    <label className="day">
      {label}
      <input
        ref={field}
        type="date"
        min={EARLIEST_DAY}
        max="9998-12-31"
        onChange={({ target }) => {
          if (target.validity.valid) onChange(target.value);
        }}
      />
    </label>
  );
}

export function PeriodControls({ period: { from, to } }: { period: Period }) {
  const now = use(ServerTime);
  const periods = usualPeriods(now ? Date.parse(now) : Date.now());
  const chosen = Object.entries(periods).find(([, each]) => each.from === from && each.to === to)?.[0] ?? OTHER;
  return (
    <>
      <select
        aria-label="Period"
        value={chosen}
        onChange={({ target }) => changeQuery({ from: periods[target.value]?.from, to: periods[target.value]?.to })}
      >
        {Object.keys(periods).map((title) => (
          <option key={title}>{title}</option>
        ))}
        {chosen === OTHER && <option>{OTHER}</option>}
      </select>
      <DayField label="First day" day={addDays(from, 0)} onChange={(day) => changeQuery({ from: day })} />
      <DayField label="Last day" day={addDays(to, -1)} onChange={(day) => changeQuery({ to: addDays(day, 1) })} />
    </>
  );
}
