import { html } from '../libraries.js';
import { go, href } from '../core/route.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading } from '../ui/content.js';
import { Field } from '../ui/fields.js';
import { asInstant, asText, inputTime, valuesOf } from '../ui/form-values.js';
import { Icon } from '../ui/icon.js';
import { usePages } from '../ui/paging.js';
import { messageTable } from './message-table.js';

/** @type {Api.MessageState[]} */
const STATES = ['routed', 'scheduled', 'unrouted', 'cancelled'];

/** @param {{ query: Values }} props */
export function MessagesPage({ query: { topic, state, tenant, idempotencyKey, orderKey, from, to } }) {
  const filters = { topic, state, tenant, idempotencyKey, orderKey, from, to };
  const filtered = Object.values(filters).some(Boolean);
  const empty = filtered
    ? html`<${Empty} icon="search" title=${t('messages.noMatch')} text=${t('messages.noMatchText')} />`
    : html`<${Empty} icon="mail" title=${t('messages.none')} text=${t('messages.noneText')} />`;
  const { content, reload } = usePages({ path: 'messages', query: filters, empty }, messageTable);

  /** @param {SubmitEvent} event */
  function search(event) {
    event.preventDefault();
    const values = valuesOf(event);
    const texts = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, asText(value)]));
    const before = location.hash;
    go('messages', { ...texts, from: asInstant(values.from), to: asInstant(values.to) });
    if (location.hash === before) reload();
  }
  const states = [['', t('list.all')], ...STATES.map((each) => [each, t(`state.${each}`)])];
  return html`
    <${Heading} title=${t('messages.title')} lead=${t('messages.lead')} />
    <${Card}>
      <form class="filters" key=${JSON.stringify(filters)} onSubmit=${search}>
        <${Field} name="topic" label=${t('message.topicOrPattern')} value=${topic} />
        <${Field} name="idempotencyKey" label=${t('message.idempotencyKey')} value=${idempotencyKey} />
        <${Field} name="tenant" label=${t('message.tenant')} value=${tenant} />
        <${Field} name="orderKey" label=${t('message.orderKey')} value=${orderKey} />
        <${Field} name="state" label=${t('column.state')} value=${state} options=${states} />
        <${Field} name="from" type="datetime-local" label=${t('message.from')} value=${inputTime(from)} />
        <${Field} name="to" type="datetime-local" label=${t('message.to')} value=${inputTime(to)} />
        <div class="row">
          <button class="button primary">
            <${Icon} name="search" />
            ${t('action.search')}
          </button>
          ${filtered && html`<a class="button plain" href=${href('messages')}>${t('action.clear')}</a>`}
        </div>
      </form>
      ${content}
    <//>
  `;
}
