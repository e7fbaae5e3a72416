import { html } from '../libraries.js';
import { get } from '../core/api.js';
import { LIVE, useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { PauseButton } from '../subscriptions/pause-button.js';
import { t } from '../text/translate.js';
import { Relative } from '../ui/time.js';

/**
 * Why a pending delivery has not gone yet.
 *
 * @param {{ message: Api.Trace, delivery: Api.Delivery }} props
 */
export function Waiting({ message, delivery: { subscription: name, nextAttemptAt } }) {
  const { data } = useLoad(
    async (signal) => {
      /** @type {Api.Subscription} */
      const subscription = await get(`subscriptions/${name}`, { signal });
      return { subscription, ahead: await firstAhead(message, subscription, signal) };
    },
    name,
    2 * LIVE,
  );
  if (!data) return null;
  const { paused, health, lastError, target } = data.subscription;

  function reason() {
    if (paused) return t('waiting.paused');
    if (health === 'backing-off') return t('waiting.backing-off');
    if (nextAttemptAt) return html`${t('waiting.retry')}${' '}<${Relative} at=${nextAttemptAt} />`;
    if (data?.ahead) return html`<a href=${href(`messages/${data.ahead.id}`)}>${t('waiting.ordered')}</a>`;
    if (target.type === 'amqp' && target.receipts) return t('waiting.receipt');
    return t(target.type === 'pull' ? 'waiting.pull' : 'waiting.turn');
  }
  return html`
    <li>
      <div class="line">
        <span class="dotted info"><span>${reason()}</span></span>
        ${paused && html`<${PauseButton} kind="small" subscription=${data.subscription} />`}
      </div>
      ${health === 'backing-off' && lastError && html`<code class="error">${lastError}</code>`}
    </li>
  `;
}

/**
 * Of the messages just before this one under its order key, the earliest that the subscription has not got past.
 *
 * @param {Api.Trace} message
 * @param {Api.Subscription} subscription
 * @param {AbortSignal} signal
 */
async function firstAhead({ id, orderKey, publishedAt, deliverAt }, { name, onDead }, signal) {
  if (!orderKey) return undefined;
  const to = new Date(Date.parse(publishedAt) + 1).toISOString();
  /** @type {Api.Page<Api.Trace>} */
  const { items } = await get('messages', { query: { orderKey, to }, signal });
  /** @param {Api.Delivery} delivery */
  const holdsKey = ({ state, deadReason }) =>
    state === 'pending' ||
    (state === 'dead' && onDead === 'block' && (deadReason === 'exhausted' || deadReason === 'rejected'));
  return items.findLast(
    (other) =>
      BigInt(other.id) < BigInt(id) &&
      Date.parse(other.deliverAt) <= Date.parse(deliverAt) &&
      other.deliveries.some((delivery) => delivery.subscription === name && holdsKey(delivery)),
  );
}
