import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Api } from "../../api/types";
import { Panel } from "../../components/layout";
import { Time } from "../../components/Time";
import { useWidth } from "../../components/useWidth";
import { number } from "../../format/amounts";
import { useTheme } from "../../shell/theme";

const HEIGHT = 168;
/** A scheduler that has just started still gets an axis of this many seconds. */
const SHORTEST_SPAN = 60;
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);

/** A canvas cannot use a CSS variable, so the element resolves it. */
function colourOf(element: HTMLElement, variable: string): string {
  element.style.color = `var(${variable})`;
  return getComputedStyle(element).color;
}

function optionsFor(element: HTMLElement, width: number, onPoint: (index?: number) => void): uPlot.Options {
  const axis = {
    stroke: colourOf(element, "--faint"),
    font: `11px ${getComputedStyle(element).fontFamily}`,
    ticks: { show: false },
  };
  const series = (name: string): uPlot.Series => ({
    stroke: colourOf(element, `--${name}`),
    width: 1.75,
    // A dot marks the present, and is all that there is to draw of a single sample.
    points: { show: true, size: 6, fill: colourOf(element, `--${name}`), filter: ({ data }) => [data[0].length - 1] },
  });
  const clock = (seconds: number, step: number) => new Date(seconds * 1000).toTimeString().slice(0, step < 60 ? 8 : 5);
  return {
    width,
    height: HEIGHT,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: (_, first, last) => [Math.min(first, last - SHORTEST_SPAN), last] },
      y: { range: (_, _least, most) => [0, Math.max(4, most * 1.1)] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 80,
        grid: { show: false },
        values: (_, at, _i, _s, step) => at.map((t) => clock(t, step)),
      },
      { ...axis, size: 62, incrs: WHOLE_STEPS, grid: { stroke: colourOf(element, "--line"), width: 1 } },
    ],
    series: [{}, { ...series("accent"), fill: colourOf(element, "--accent-wash") }, series("waiting")],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
  };
}

export function HistoryChart({ samples }: { samples: Api["Sample"][] }) {
  const frame = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  const width = useWidth(frame);
  const theme = useTheme();
  const [pointed, setPointed] = useState<number>();

  useEffect(() => {
    if (!frame.current || width === 0) return;
    const made = new uPlot(optionsFor(frame.current, width, setPointed), [[], [], []], frame.current);
    chart.current = made;
    return () => {
      chart.current = null;
      made.destroy();
    };
  }, [width, theme]);

  useEffect(() => {
    chart.current?.setData([
      samples.map(({ at }) => Date.parse(at) / 1000),
      samples.map(({ runningPods }) => runningPods),
      samples.map(({ waitingPods }) => waitingPods),
    ]);
  }, [samples, width, theme]);

  const shown = samples.at(pointed ?? -1);
  const figures = shown && (
    <div className="chart-figures">
      {pointed !== undefined && <Time at={shown.at} />}
      <span className="status accent">
        <b>{number(shown.runningPods)}</b> running
      </span>
      <span className="status waiting">
        <b>{number(shown.waitingPods)}</b> waiting
      </span>
    </div>
  );
  return (
    <Panel title="Pods" aside={figures}>
      <div ref={frame} className="chart" role="img" aria-label="Running and waiting pods over time" />
    </Panel>
  );
}
