import { html, useState } from '../libraries.js';
import { href } from '../core/route.js';
import { BulkButton } from '../deliveries/bulk-dialogs.js';
import { span } from '../text/format.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { useFirst } from '../ui/paging.js';
import { Exact } from '../ui/time.js';
import { gravestFirst, STATE_TONES, StateBadge } from './message-table.js';
import { Waiting } from './waiting.js';

const DELIVERIES_AT_A_TIME = 10;
const LATEST_ATTEMPTS = 4;

/** @param {{ message: Api.Trace }} props */
export function Timeline({ message }) {
  const { state, publishedAt, publishedBy, deliverAt, cancelledBy } = message;
  const [shown, more] = useFirst(gravestFirst(message.deliveries), DELIVERIES_AT_A_TIME);
  const delay = Date.parse(deliverAt) - Date.parse(publishedAt);
  const waits = state === 'scheduled';
  const due = t(waits ? 'timeline.willBeDue' : 'timeline.fellDue', { span: span(delay) });
  return html`
    <ol class="timeline">
      ${step('quiet', t('timeline.published', { publisher: publishedBy }), publishedAt)}
      ${delay > 0 && state !== 'cancelled' && step(waits ? 'info' : 'quiet', due, deliverAt)}
      ${(state === 'cancelled' || state === 'unrouted') && step(STATE_TONES[state], cancelledBy ? t('timeline.cancelled', { name: cancelledBy }) : t(`verdict.${state}`))}
      ${shown.map(
        (delivery) => html`<${Branch} key=${delivery.subscription} message=${message} delivery=${delivery} />`,
      )}
    </ol>
    ${more}
  `;
}

/**
 * @param {Tone} tone
 * @param {string} text
 * @param {string} [at]
 */
function step(tone, text, at) {
  return html`
    <li class=${tone}>
      <div class="line">
        <strong>${text}</strong>
        ${at && html`<${Exact} at=${at} />`}
      </div>
    </li>
  `;
}

/**
 * The message's way to one subscription, with what would put it right.
 *
 * @param {{ message: Api.Trace, delivery: Api.Delivery }} props
 */
function Branch({ message, delivery }) {
  const { subscription: name, state, deadReason, discardReason, nextAttemptAt, attempts } = delivery;
  const [unfolded, setUnfolded] = useState(false);
  const folded = unfolded || attempts.length <= LATEST_ATTEMPTS + 1 ? 0 : attempts.length - LATEST_ATTEMPTS;
  const ids = [message.id];
  return html`
    <li class=${STATE_TONES[state]} aria-label=${name}>
      <div class="line">
        <div class="row">
          <a href=${href(`subscriptions/${name}`)}><strong>${name}</strong></a>
          <${StateBadge} state=${state} reason=${deadReason} />
        </div>
        <div class="row">
          ${
            state === 'dead' &&
            html`<${BulkButton} name=${name} action="redrive" kind="primary" selection=${{ ids }} />`
          }
          ${
            state === 'pending' &&
            nextAttemptAt &&
            html`<${BulkButton} name=${name} action="retry-now" selection=${{ ids }} />`
          }
          ${
            (state === 'dead' || state === 'pending') &&
            html`<${BulkButton} name=${name} action="discard" selection=${{ ids, state }} />`
          }
        </div>
      </div>
      <ol class="attempts">
        ${
          folded > 0 &&
          html`
            <li>
              <${Button} kind="small plain" onClick=${() => setUnfolded(true)}>
                ${t('timeline.earlier', { count: folded })}
              <//>
            </li>
          `
        }
        ${attempts.slice(folded).map((attempt, index) => attemptLine(attempt, folded + index + 1))}
        ${discardReason && html`<li class="muted">${t(`timeline.${discardReason}`)}</li>`}
        ${state === 'pending' && html`<${Waiting} delivery=${delivery} />`}
      </ol>
    </li>
  `;
}

/**
 * @param {Api.Attempt} attempt
 * @param {number} ordinal
 */
function attemptLine({ at, durationMs, outcome, status, error, response, skipped }, ordinal) {
  const answer = status ? `HTTP ${status}` : t(`timeline.${outcome}`);
  const result = skipped ? t('timeline.skipped') : answer;
  return html`
    <li key=${ordinal}>
      <div class="line">
        <span class="row">
          <span class="dotted ${outcome === 'success' ? 'good' : 'bad'}">${t('timeline.attempt', { ordinal })}</span>
          <strong>${result}</strong>
          <span class="muted">${span(durationMs)}</span>
        </span>
        <${Exact} at=${at} />
      </div>
      ${error && error !== result && html`<code class="error">${error}</code>`}
      ${
        response &&
        !error?.includes(response) &&
        html`<pre class="reply" tabindex="0" aria-label=${t('timeline.reply')}>${response}</pre>`
      }
    </li>
  `;
}
