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
 * @param {{ delivery: Api.Delivery }} props
 */
export function Waiting({ delivery: { subscription: name, nextAttemptAt, blockedBy } }) {
  /** @type {import('../core/load.js').Loading<Api.Subscription>} */
  const { data } = useLoad((signal) => get(`subscriptions/${name}`, { signal }), name, 2 * LIVE);
  if (!data) return null;
  const { paused, health, lastError, target } = data;

  function reason() {
    if (paused) return t('waiting.paused');
    if (health === 'backing-off') return t('waiting.backing-off');
    if (nextAttemptAt) return html`${t('waiting.retry')}${' '}<${Relative} at=${nextAttemptAt} />`;
    if (blockedBy) return html`<a href=${href(`messages/${blockedBy}`)}>${t('waiting.ordered')}</a>`;
    if (target.type === 'amqp' && target.receipts) return t('waiting.receipt');
    return t(target.type === 'pull' ? 'waiting.pull' : 'waiting.turn');
  }
  return html`
    <li>
      <div class="line">
        <span class="dotted info"><span>${reason()}</span></span>
        ${paused && html`<${PauseButton} kind="small" subscription=${data} />`}
      </div>
      ${health === 'backing-off' && lastError && html`<code class="error">${lastError}</code>`}
    </li>
  `;
}
