import { html } from '../libraries.js';
import { href } from '../core/route.js';
import { t } from '../text/translate.js';
import { Badge, Shortened } from '../ui/content.js';
import { table } from '../ui/table.js';
import { Relative } from '../ui/time.js';

const NAMED_DELIVERIES = 3;

/** @type {Record<Api.MessageState | Api.DeliveryState, Tone>} */
export const STATE_TONES = {
  routed: 'quiet',
  scheduled: 'info',
  unrouted: 'warn',
  cancelled: 'quiet',
  pending: 'info',
  delivered: 'good',
  'handed-off': 'good',
  dead: 'bad',
  discarded: 'quiet',
};

/** @type {Api.DeliveryState[]} */
const GRAVEST_FIRST = ['dead', 'pending', 'discarded', 'handed-off', 'delivered'];

/** @param {Api.Delivery[]} deliveries */
export const gravestFirst = (deliveries) =>
  GRAVEST_FIRST.flatMap((wanted) => deliveries.filter(({ state }) => state === wanted));

/**
 * A message's fate in one word: that of its gravest delivery, or its own state while it has none.
 *
 * @param {Api.Trace} message
 */
export const fateOf = (message) => gravestFirst(message.deliveries)[0]?.state ?? message.state;

/** @param {{ state: keyof typeof STATE_TONES, reason?: Api.DeadReason | null }} props */
export function StateBadge({ state, reason }) {
  return html`
    <${Badge} tone=${STATE_TONES[state]}>
      ${t(`state.${state}`)}${state === 'dead' && reason && ` · ${t(`reason.${reason}`)}`}
    <//>
  `;
}

/** @param {{ id: string, topic: string }} props */
export function MessageLink({ id, topic }) {
  return html`
    <a href=${href(`messages/${id}`)}>${topic}</a>
    <small><code>${id}</code></small>
  `;
}

/**
 * The columns that say which message a row is.
 *
 * @param {Api.Trace[]} messages
 * @returns {(import('../ui/table.js').Column<Api.Trace> | false)[]}
 */
export function namingColumns(messages) {
  return [
    {
      label: t('column.message'),
      kind: 'main',
      cell: ({ id, topic }) => html`<${MessageLink} id=${id} topic=${topic} />`,
    },
    messages.some(({ idempotencyKey }) => idempotencyKey) && {
      label: t('message.idempotencyKey'),
      cell: ({ idempotencyKey: key }) => key && html`<${Shortened} text=${key} />`,
    },
    messages.some(({ tenant }) => tenant) && { label: t('message.tenant'), cell: ({ tenant }) => tenant },
  ];
}

/** @param {Api.Trace[]} messages */
export function messageTable(messages) {
  return table(messages, ({ id }) => id, [
    ...namingColumns(messages),
    {
      label: t('column.state'),
      cell: (message) => html`<${StateBadge} state=${fateOf(message)} />`,
    },
    { label: t('subscriptions.title'), cell: ({ deliveries }) => deliveries.length > 0 && recipients(deliveries) },
    {
      label: t('message.published'),
      kind: 'figure',
      cell: ({ publishedAt, publishedBy }) => html`
        <${Relative} at=${publishedAt} />
        <small>${publishedBy}</small>
      `,
    },
  ]);
}

/** @param {Api.Delivery[]} deliveries */
function recipients(deliveries) {
  const named = gravestFirst(deliveries).slice(0, NAMED_DELIVERIES);
  return html`
    <span class="recipients">
      ${named.map(
        ({ subscription, state }) =>
          html`<span class="dotted ${STATE_TONES[state]}" title=${t(`state.${state}`)}>${subscription}</span>`,
      )}
      ${deliveries.length > named.length && html`<span class="muted">+${deliveries.length - named.length}</span>`}
    </span>
  `;
}
