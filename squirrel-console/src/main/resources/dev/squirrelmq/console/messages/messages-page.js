import { html, useState } from '../libraries.js';
import { go, href } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading } from '../ui/content.js';
import { Field } from '../ui/fields.js';
import { asInstant, asText, inputTime, valuesOf } from '../ui/form-values.js';
import { Icon } from '../ui/icon.js';
import { usePages } from '../ui/paging.js';
import { EraseButton } from './erase-dialogs.js';
import { messageTable } from './message-table.js';
import { RunningSearch } from './running-search.js';

/** @type {Api.MessageState[]} */
const STATES = ['scheduled', 'unrouted', 'cancelled'];

/** @type {Api.DeliveryState[]} */
const DELIVERY_STATES = ['pending', 'delivered', 'dead', 'discarded', 'handed-off'];

/** @param {{ query: Values }} props */
export function MessagesPage({
  query: { topic, state, tenant, idempotencyKey, orderKey, from, to, contains, delivery },
}) {
  const filters = { topic, state, tenant, idempotencyKey, orderKey, from, to, contains, delivery };
  const filtered = Object.values(filters).some(Boolean);
  const empty = filtered
    ? html`<${Empty} icon="search" title=${t('messages.noMatch')} text=${t('messages.noMatchText')} />`
    : html`<${Empty} icon="mail" title=${t('messages.none')} text=${t('messages.noneText')} />`;
  const { seesBodies } = useIdentity();
  const [repeats, setRepeats] = useState(0);

  /** @param {SubmitEvent} event */
  function search(event) {
    event.preventDefault();
    const values = valuesOf(event);
    const texts = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, asText(value)]));
    const before = location.hash;
    // The State column speaks of a message's deliveries once it has any, and so does this filter.
    const fate = DELIVERY_STATES.some((each) => each === texts.state) && { state: null, delivery: texts.state };
    go('messages', { ...texts, ...fate, from: asInstant(values.from), to: asInstant(values.to) });
    if (location.hash === before) setRepeats(repeats + 1);
  }
  /** @param {(Api.MessageState | Api.DeliveryState)[]} states */
  const choices = (states) => [['', t('list.all')], ...states.map((each) => [each, t(`state.${each}`)])];
  return html`
    <${Heading} title=${t('messages.title')} lead=${t('messages.lead')}><${EraseButton} filters=${filters} /><//>
    <${Card}>
      <form class="filters" key=${JSON.stringify(filters)} onSubmit=${search}>
        ${seesBodies && html`<${Field} name="contains" label=${t('message.contains')} value=${contains} />`}
        <${Field} name="topic" label=${t('message.topicOrPattern')} value=${topic} />
        <${Field} name="idempotencyKey" label=${t('message.idempotencyKey')} value=${idempotencyKey} />
        <${Field} name="tenant" label=${t('message.tenant')} value=${tenant} />
        <${Field} name="orderKey" label=${t('message.orderKey')} value=${orderKey} />
        <${Field}
          name="state"
          label=${t('column.state')}
          value=${delivery ?? state}
          options=${choices([...DELIVERY_STATES, ...STATES])}
        />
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
      <${contains || delivery ? RunningSearch : Pages} key=${repeats} query=${filters} empty=${empty} />
    <//>
  `;
}

/** @param {{ query: Query, empty: Html }} props */
function Pages({ query, empty }) {
  return usePages({ path: 'messages', query, empty }, messageTable).content;
}
