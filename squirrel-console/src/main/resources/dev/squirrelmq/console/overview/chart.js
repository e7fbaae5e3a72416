import { html, uPlot, useEffect, useLayoutEffect, useRef } from '../libraries.js';
import { theme } from '../shell/preferences.js';
import { compact, local, rateFigure } from '../text/format.js';

const HEIGHT = 116;
const SHORTEST_SECONDS = 30;

const MINUTE = 60;
const DAY = 86_400;

/** @param {number} seconds */
const stamp = (seconds) => local(new Date(seconds * 1000).toISOString()).replace('T', ' ');

/**
 * A mark of the time axis: a day, a minute or a second, by the distance between two marks.
 *
 * @param {number} seconds
 * @param {number} apart
 */
const mark = (seconds, apart) =>
  apart >= DAY ? stamp(seconds).slice(5, 10) : stamp(seconds).slice(11, apart >= MINUTE ? 16 : 19);

/**
 * The time of one value, with its day if the chart has several.
 *
 * @param {number} seconds
 * @param {ArrayLike<number>} times
 */
function moment(seconds, times) {
  const length = (times[times.length - 1] ?? 0) - (times[0] ?? 0);
  return stamp(seconds).slice(length > DAY / 2 ? 5 : 11, length > 10 * MINUTE ? 16 : 19);
}

/** @returns {[number, number]} */
const timeRange = (first = 0, last = 0) => [Math.min(first, last - SHORTEST_SECONDS), last];

/**
 * One series over time, in the colour of its surroundings.
 *
 * @param {{ label: string, times: number[], values: (number | null)[] }} props times in seconds
 */
export function Chart({ label, times, values }) {
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  const readout = useRef(/** @type {HTMLElement | null} */ (null));
  const plot = useRef(/** @type {import('uplot') | null} */ (null));

  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return undefined;
    const made = new uPlot(options(element, readout), [[], []], element);
    const resizing = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizing.observe(element);
    plot.current = made;
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, []);
  useEffect(() => plot.current?.setData([times, values]), [times, values, theme.use()]);

  return html`
    <div class="chart" role="img" aria-label=${label}>
      <div ref=${holder} />
      <small ref=${readout} />
    </div>
  `;
}

/**
 * @param {HTMLElement} element
 * @param {{ current: HTMLElement | null }} readout shows the value under the pointer
 * @returns {import('uplot').Options}
 */
function options(element, readout) {
  // Read at each drawing, so that the chart follows the theme.
  const style = getComputedStyle(element);
  const axis = { stroke: () => style.caretColor, font: `11px ${style.fontFamily}`, ticks: { show: false }, gap: 4 };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [8, 4, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, setScale: false } },
    scales: {
      x: { range: ({ data: [times] }) => timeRange(times[0], times[times.length - 1]) },
      y: { range: (_, __, most) => [0, Math.max(1, most * 1.15)] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        gap: 8,
        space: 64,
        grid: { show: false },
        values: (_, marks, __, ___, apart) => marks.map((each) => mark(each, apart)),
      },
      {
        ...axis,
        size: 34,
        space: 22,
        grid: { stroke: () => style.borderColor, width: 1 },
        values: (_, marks) => marks.map(compact),
      },
    ],
    series: [
      {},
      {
        width: 2,
        points: { show: false },
        stroke: () => style.color,
        fill: () => `color-mix(in srgb, ${style.color} 12%, transparent)`,
      },
    ],
    hooks: {
      setCursor: [
        ({ cursor: { idx }, data: [times, values] }) => {
          const [time, value] = idx == null ? [] : [times[idx], values?.[idx]];
          readout.current?.replaceChildren(
            time == null || value == null ? '' : `${moment(time, times)} · ${rateFigure(value)}`,
          );
        },
      ],
    },
  };
}
