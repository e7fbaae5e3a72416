import { html } from '../libraries.js';
import { firstCall } from '../core/curl.js';
import { collect } from '../core/lists.js';
import { LIVE, useLoad } from '../core/load.js';
import { ratePerSecond } from '../core/rates.js';
import { href, route } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { totals } from '../core/totals.js';
import { useHistory } from '../history/range.js';
import { messageTable } from '../messages/message-table.js';
import { useSubscriptions } from '../subscriptions/live.js';
import { NoSubscriptions } from '../subscriptions/subscriptions-page.js';
import { number, rateFigure } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card, Heading, whenLoaded } from '../ui/content.js';
import { Copyable } from '../ui/copyable.js';
import { Attention, Readiness } from './attention.js';
import { Chart } from './chart.js';

const LATEST_MESSAGES = 6;

export function OverviewPage() {
  const { maySubscribe, viewer } = useIdentity();
  const subscriptions = useSubscriptions();
  // A partner who only publishes has no deliveries to chart.
  const receives = maySubscribe || viewer || Boolean(subscriptions.data?.length);
  /** @param {import('../subscriptions/live.js').Live[]} all */
  const attention = (all) => (all.length ? html`<${Attention} subscriptions=${all} />` : html`<${NoSubscriptions} />`);
  return html`
    <${Heading} title=${t('overview.title')} />
    <${Readiness} />
    ${receives && whenLoaded(subscriptions, attention)} ${receives && html`<${Figures} />`}
    <${LatestMessages} />
  `;
}

function Figures() {
  const readings = totals.use();
  const { live, intervals, times: starts, control } = useHistory();
  const latest = readings.at(-1);
  if (!latest) return null;
  const times = live ? readings.map(({ time }) => time / 1000) : starts;

  /**
   * @param {'published' | 'delivered' | 'failed'} counter
   * @param {Tone} tone
   */
  function rateTile(counter, tone) {
    const total = latest?.[counter];
    if (total == null) return null;
    const rates = readings.map((_, index) => ratePerSecond(readings, (reading) => reading[counter], index));
    const figure = html`
      ${rateFigure(rates.at(-1) ?? null)}
      <span class="muted">${t('unit.perSecond')}</span>
    `;
    const values = live ? rates : intervals.map((interval) => interval[counter]);
    return tile(t(`figure.${counter}`), tone, figure, t('figure.total', { count: total }), values);
  }
  /**
   * @param {string} label
   * @param {Tone} tone
   * @param {Html} figure
   * @param {string} note
   * @param {(number | null)[]} values
   */
  function tile(label, tone, figure, note, values) {
    return html`
      <section class="card tile ${tone}" aria-label=${label}>
        <h2 class="dotted">${label}</h2>
        <strong>${figure}</strong>
        <small>${note}</small>
        <${Chart} label=${t('figure.chart', { label })} times=${times} values=${values} />
      </section>
    `;
  }
  const besides =
    latest.scheduled == null
      ? t('dead.count', { count: latest.dead })
      : t('figure.scheduled', { count: latest.scheduled });
  return html`
    ${control}
    <div class="tiles charted">
      ${rateTile('published', 'info')} ${rateTile('delivered', 'good')} ${rateTile('failed', 'bad')}
      ${tile(
        t('figure.backlog'),
        'warn',
        number(latest.pending),
        besides,
        (live ? readings : intervals).map(({ pending }) => pending),
      )}
    </div>
  `;
}

function LatestMessages() {
  const { permissions, viewer } = useIdentity();
  /** @type {import('../core/load.js').Loading<Api.Page<Api.Trace>>} */
  const { data } = useLoad((signal) => collect('messages', {}, { size: LATEST_MESSAGES, signal }), 'latest', 2 * LIVE);
  if (!data) return null;
  if (!data.items.length && !data.next) {
    if (viewer) return null;
    return html`
      <${Card} title=${t('messages.none')} padded>
        <p class="muted">${t('overview.firstCall')}</p>
        <${Copyable} text=${firstCall(permissions, { app: route.get().query.app })} />
      <//>
    `;
  }
  return html`
    <${Card}
      title=${t('overview.latest')}
      actions=${html`<a class="button small" href=${href('messages')}>${t('list.seeAll')}</a>`}
    >
      ${data.items.length > 0 && messageTable(data.items)}
    <//>
  `;
}
