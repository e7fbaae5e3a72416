import { html } from '../libraries.js';
import { change, get, request } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { whenLoaded } from '../ui/content.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { asInstant, asText, inputTime } from '../ui/form-values.js';
import { toast } from '../ui/toast.js';

/**
 * Erases the message with an id, or else asks which messages to erase.
 *
 * @param {{ id?: string, filters?: Values }} props
 */
export function EraseButton({ id, filters = {} }) {
  const dialog = id ? html`<${Confirmation} erasure=${{ ids: [id] }} />` : html`<${Choice} filters=${filters} />`;
  return useIdentity().owner && html`<${DialogButton} kind="danger" dialog=${dialog}>${t('erase.open')}<//>`;
}

/** @param {{ filters: Values }} props */
function Choice({ filters }) {
  /** @param {Values} values */
  async function next(values) {
    const [tenant, orderKey, contains, topic] = [values.tenant, values.orderKey, values.contains, values.topic].map(
      asText,
    );
    if (!tenant && !orderKey && !contains) throw new Error(t('erase.sayWhich'));
    const erasure = { tenant, orderKey, contains, topic, from: asInstant(values.from), to: asInstant(values.to) };
    return html`<${Confirmation} erasure=${erasure} />`;
  }
  return html`
    <${FormDialog} title=${t('erase.title')} action=${t('erase.count')} onSubmit=${next}>
      <p class="muted">${t('erase.choose')}</p>
      <${Field} name="contains" label=${t('message.contains')} value=${filters.contains} />
      <div class="fields">
        <${Field} name="tenant" label=${t('message.tenant')} value=${filters.tenant} />
        <${Field} name="orderKey" label=${t('message.orderKey')} value=${filters.orderKey} />
      </div>
      <${Field} name="topic" label=${t('message.topicOrPattern')} value=${filters.topic} placeholder="#" />
      <div class="fields">
        <${Field} name="from" type="datetime-local" label=${t('message.from')} value=${inputTime(filters.from)} />
        <${Field} name="to" type="datetime-local" label=${t('message.to')} value=${inputTime(filters.to)} />
      </div>
    <//>
  `;
}

/**
 * With `asOf` and `atMost`, the erasure takes no message that this dialog has not counted.
 *
 * @param {{ erasure: object }} props
 */
function Confirmation({ erasure }) {
  const counted = useLoad(async (signal) => {
    /** @type {Api.Overview} */
    const { at: asOf } = await get('overview', { signal });
    const reply = await request('POST', 'erase', {
      body: { ...erasure, asOf, dryRun: true },
      signal,
      patience: Infinity,
    });
    return { asOf, atMost: /** @type {number} */ ((await reply.json()).count) };
  }, erasure);
  async function erase() {
    /** @type {{ count: number }} */
    const { count } = await change('POST', 'erase', { body: { ...erasure, ...counted.data }, patience: Infinity });
    toast(t('erase.done', { count }), 'good');
  }
  const count = counted.data?.atMost;
  const verb = t('action.erase');
  // A count of zero does not disable the button, because a repeat finishes an erasure that broke off.
  return html`
    <${FormDialog}
      title=${t('erase.title')}
      danger
      action=${count ? t('bulk.confirm', { verb, count }) : verb}
      disabled=${count === undefined || Boolean(counted.error)}
      onSubmit=${erase}
    >
      <div class="stack" aria-live="polite">
        ${whenLoaded(counted, ({ atMost }) => html`<p>${atMost ? t('erase.ask', { count: atMost }) : t('erase.none')}</p>`)}
      </div>
    <//>
  `;
}
