import { html } from '../libraries.js';
import { Chart } from '../overview/chart.js';
import { number } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card } from '../ui/content.js';
import { useHistory } from './range.js';

const FIGURES = /** @type {const} */ ([
  ['delivered', 'good', 'figure.delivered'],
  ['failed', 'bad', 'figure.failed'],
  ['dead', 'bad', 'history.dead'],
  ['pending', 'warn', 'figure.backlog'],
]);

/** @param {{ name: string }} props a subscription's */
export function HistoryCard({ name }) {
  const { intervals, times, control } = useHistory(name);
  const charts = FIGURES.map(([figure, tone, phrase]) => {
    const values = intervals.map((interval) => interval[figure]);
    const note =
      figure === 'pending'
        ? t('history.peak', { count: Math.max(0, ...values) })
        : number(values.reduce((sum, value) => sum + value, 0));
    return html`
      <figure class=${tone}>
        <figcaption><span class="dotted">${t(phrase)}</span><strong>${note}</strong></figcaption>
        <${Chart} label=${t('figure.chart', { label: t(phrase) })} times=${times} values=${values} />
      </figure>
    `;
  });
  return html`<${Card} title=${t('history.title')} actions=${control}><div class="history">${charts}</div><//>`;
}
