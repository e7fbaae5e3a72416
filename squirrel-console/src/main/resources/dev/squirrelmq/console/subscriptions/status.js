import { html } from '../libraries.js';
import { live } from '../core/totals.js';
import { t } from '../text/translate.js';
import { Badge } from '../ui/content.js';

/** A subscription is behind once a delivery has waited this long. */
const BEHIND_MILLIS = 60_000;

/** From the gravest to the best. */
export const STATUS_TONES = /** @type {const} */ ({
  'backing-off': 'bad',
  'bound-twice': 'bad',
  dead: 'bad',
  paused: 'warn',
  behind: 'warn',
  failing: 'warn',
  ok: 'good',
});

/** @typedef {keyof typeof STATUS_TONES} Status */

/**
 * Why a subscription's messages are held up or doubled, if they are; else whether it has lost any.
 *
 * @param {import('./live.js').Live} subscription
 * @returns {Status}
 */
export function statusOf({ paused, health, stats, nextRetryAt }) {
  if (paused) return 'paused';
  if (health !== 'ok') return health;
  if (stats.dead > 0) return 'dead';
  if (stats.oldestPendingAt && Date.now() - Date.parse(stats.oldestPendingAt) > BEHIND_MILLIS) return 'behind';
  return nextRetryAt ? 'failing' : 'ok';
}

/**
 * The gravest first, and otherwise in the order given.
 *
 * @param {import('./live.js').Live[]} subscriptions
 */
export function gravestFirst(subscriptions) {
  return Object.keys(STATUS_TONES).flatMap((status) => subscriptions.filter((each) => statusOf(each) === status));
}

/** @param {{ subscription: import('./live.js').Live }} props */
export function StatusBadge({ subscription }) {
  const status = statusOf(subscription);
  if (!live.use() && status === 'ok') return html`<${Badge} tone="quiet">${t('status.unknown')}<//>`;
  return html`<${Badge} tone=${STATUS_TONES[status]}>${t(`status.${status}`)}<//>`;
}
