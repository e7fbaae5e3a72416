import { html, useState } from '../libraries.js';
import { change } from '../core/api.js';
import { SLOW } from '../core/load.js';
import { FieldError } from '../core/refusals.js';
import { route } from '../core/route.js';
import { local, timestamp } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading } from '../ui/content.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { Choice, Field } from '../ui/fields.js';
import { FilterBox } from '../ui/filter-box.js';
import { asInstant, asText } from '../ui/form-values.js';
import { usePages } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { Relative } from '../ui/time.js';
import { toast } from '../ui/toast.js';
import { namingColumns } from './message-table.js';

const FILTERS = /** @type {const} */ (['topic', 'idempotencyKey', 'tenant']);

export function ScheduledPage() {
  const { query: address } = route.use();
  const filters = Object.fromEntries(FILTERS.map((name) => [name, asText(address[name])]));
  const empty = Object.values(filters).some(Boolean)
    ? html`<${Empty} icon="search" title=${t('messages.noMatch')} text=${t('messages.noMatchText')} />`
    : html`<${Empty} icon="clock" title=${t('scheduled.none')} text=${t('scheduled.noneText')} />`;
  const { content } = usePages(
    { path: 'messages', query: { ...filters, order: 'due' }, every: SLOW, empty },
    scheduledTable,
  );
  return html`
    <${Heading} title=${t('scheduled.title')} lead=${t('scheduled.lead')} />
    <${Card}>
      <div class="filters three">
        ${FILTERS.map((name) => html`<${FilterBox} labelled parameter=${name} label=${t(name === 'topic' ? 'message.topicOrPattern' : `message.${name}`)} />`)}
      </div>
      ${content}
    <//>
  `;
}

/** @param {Api.Trace[]} messages */
function scheduledTable(messages) {
  return table(messages, ({ id }) => id, [
    ...namingColumns(messages),
    {
      label: t('column.due'),
      cell: ({ deliverAt }) => html`
        <${Relative} at=${deliverAt} />
        <small>${timestamp(deliverAt).slice(0, 19)}</small>
      `,
    },
    {
      label: t('column.actions'),
      kind: 'actions',
      cell: (message) => html`<${ScheduleButtons} message=${message} />`,
    },
  ]);
}

/** @param {{ message: Api.Trace }} props */
export function ScheduleButtons({ message }) {
  return html`
    <${DialogButton} kind="small" dialog=${html`<${RescheduleDialog} ...${message} />`}> ${t('action.reschedule')} <//>
    <${DialogButton} kind="small danger" dialog=${html`<${CancelDialog} ...${message} />`}> ${t('action.cancel')} <//>
  `;
}

/** @param {Api.Trace} props */
function CancelDialog({ id, topic, idempotencyKey }) {
  async function cancel() {
    await change('POST', `messages/${id}/cancel`);
    toast(t('verdict.cancelled'));
  }
  return html`
    <${FormDialog}
      title=${t('scheduled.cancel')}
      action=${t('scheduled.cancel')}
      dismiss=${t('scheduled.keep')}
      danger
      onSubmit=${cancel}
    >
      <p>${t('scheduled.cancelText', { topic, name: idempotencyKey ?? id })}</p>
    <//>
  `;
}

/** @param {Api.Trace} props */
function RescheduleDialog({ id, deliverAt }) {
  const [way, setWay] = useState('delay');
  /** @param {Values} values */
  async function reschedule({ delay, at }) {
    if (at && Date.parse(at) < Date.now()) throw new FieldError('at', t('scheduled.past'));
    const due = way === 'now' ? { delay: '0s' } : { delay: asText(delay), deliverAt: asInstant(at) };
    await change('POST', `messages/${id}/reschedule`, { body: { ...due, ifDeliverAt: deliverAt } });
    toast(t('scheduled.moved'));
  }
  const ways = /** @type {const} */ (['delay', 'at', 'now']).map((each) => [each, t(`scheduled.${each}`)]);
  return html`
    <${FormDialog} title=${t('action.reschedule')} action=${t('action.reschedule')} onSubmit=${reschedule}>
      <${Choice} label=${t('column.due')} options=${ways} value=${way} onChange=${setWay} />
      ${
        way === 'delay' &&
        html`<${Field} name="delay" required label=${t('message.delay')} hint=${t('form.durationHint')} />`
      }
      ${
        way === 'at' &&
        html`
          <${Field}
            name="at"
            type="datetime-local"
            required
            label=${t('column.due')}
            value=${local(deliverAt).slice(0, 19)}
          />
        `
      }
    <//>
  `;
}
