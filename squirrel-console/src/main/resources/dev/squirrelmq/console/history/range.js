import { html } from '../libraries.js';
import { get } from '../core/api.js';
import { cell } from '../core/cell.js';
import { LIVE, useLoad } from '../core/load.js';
import { totals } from '../core/totals.js';
import { span } from '../text/format.js';
import { t } from '../text/translate.js';
import { Choice } from '../ui/fields.js';

const MINUTE = 60_000;

/** The length of each range and of its steps, in minutes. */
const RANGES = { hour: [60, 1], day: [24 * 60, 5], week: [7 * 24 * 60, 60], month: [30 * 24 * 60, 180] };

/** @typedef {keyof typeof RANGES | 'live'} Range */

const chosen = cell(/** @type {Range} */ ('hour'));

/**
 * The figures of the chosen range, and the control that chooses it.
 *
 * @param {string} [subscription] the app's figures can also be live, from the console's own readings
 */
export function useHistory(subscription) {
  const wanted = chosen.use();
  const range = subscription && wanted === 'live' ? 'hour' : wanted;
  const [length = 0, step = 1] = range === 'live' ? [] : RANGES[range];
  const loading = useLoad(
    async (signal) => {
      if (range === 'live') return [];
      // The node's clock decides, because the browser's may be wrong.
      const now =
        totals.get().at(-1)?.time ?? Date.parse(/** @type {Api.Overview} */ (await get('overview', { signal })).at);
      const query = { subscription, from: new Date(now - length * MINUTE).toISOString(), step: `${step}m` };
      return /** @type {Api.History} */ (await get('history', { query, signal })).items;
    },
    [range, subscription],
    range === 'hour' ? 2 * LIVE : MINUTE,
  );
  const intervals = loading.data ?? [];
  const offered = /** @type {Range[]} */ ([...(subscription ? [] : ['live']), ...Object.keys(RANGES)]);
  const control = html`
    <div class="row range">
      ${loading.error ? html`<small role="alert">${loading.error.message}</small>` : range !== 'live' && html`<small>${t('history.step', { span: span(step * MINUTE) })}</small>`}
      <${Choice}
        label=${t('history.range')}
        options=${offered.map((each) => [each, t(`history.${each}`)])}
        value=${range}
        onChange=${chosen.set}
      />
    </div>
  `;
  return { live: range === 'live', intervals, times: intervals.map(({ at }) => Date.parse(at) / 1000), control };
}
