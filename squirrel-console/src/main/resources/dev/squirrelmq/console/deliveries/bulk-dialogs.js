import { html, useState } from '../libraries.js';
import { change, get, request } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { t } from '../text/translate.js';
import { ChangeButton } from '../ui/change-button.js';
import { whenLoaded } from '../ui/content.js';
import { FormDialog, openDialog } from '../ui/dialog.js';
import { Check, Field } from '../ui/fields.js';
import { asInstant, asText } from '../ui/form-values.js';
import { toast } from '../ui/toast.js';

/**
 * @typedef {object} Bulk
 * @property {string} name the subscription's
 * @property {'redrive' | 'retry-now' | 'discard' | 'replay'} action
 * @property {Api.Selection} selection
 */

/** @param {Bulk} bulk */
async function perform({ name, action, selection }) {
  /** @type {{ count: number }} */
  const { count } = await change('POST', `subscriptions/${name}/${action}`, {
    body: { ...selection, mustFit: true },
    patience: Infinity,
  });
  toast(count ? t(`bulk.${action}.done`, { count }) : t('bulk.nothing'), count ? 'good' : 'warn');
}

/**
 * Counts what an action applies to. With `asOf` and `atMost`, the action then takes nothing that came later.
 *
 * @param {Bulk} bulk
 * @param {AbortSignal} signal
 */
async function dryRun({ name, action, selection }, signal) {
  /** @type {Api.Overview} */
  const { at: asOf } = await get('overview', { signal });
  const body = { ...selection, asOf, mustFit: true, dryRun: true };
  const reply = await request('POST', `subscriptions/${name}/${action}`, { body, signal, patience: Infinity });
  return { asOf, atMost: /** @type {number} */ ((await reply.json()).count) };
}

/**
 * Acts on deliveries. Sending one of them again takes one click; anything else is counted and confirmed first.
 *
 * @param {Bulk & { kind?: string, children?: Html }} props
 */
export function BulkButton({ kind = '', children, ...bulk }) {
  const discards = bulk.action === 'discard';
  const atOnce = !discards && bulk.selection.ids?.length === 1;
  return html`
    <${ChangeButton}
      kind="small ${discards ? 'danger' : kind}"
      disabled=${bulk.selection.ids?.length === 0}
      onClick=${() => (atOnce ? perform(bulk) : openDialog(html`<${BulkDialog} ...${bulk} />`))}
    >
      ${children ?? t(`action.${bulk.action}`)}
    <//>
  `;
}

/** @param {Bulk & { onChange?: (values: Values) => void, children?: Html }} props */
function BulkDialog({ onChange, children, ...bulk }) {
  const { name, action, selection } = bulk;
  const counted = useLoad((signal) => dryRun(bulk, signal), bulk);
  const total = counted.error ? 0 : counted.data?.atMost;
  const verb = t(`action.${action}`);
  return html`
    <${FormDialog}
      title=${t('bulk.title', { verb, name })}
      danger=${action === 'discard'}
      action=${total ? t('bulk.confirm', { verb, count: total }) : verb}
      disabled=${!total}
      onChange=${onChange}
      onSubmit=${() => perform({ ...bulk, selection: { ...selection, ...counted.data } })}
    >
      ${children}
      <div class="stack" aria-live="polite">
        ${whenLoaded(
          counted,
          ({ atMost: count }) => html`<p>${count ? t(`bulk.${action}.ask`, { count }) : t('bulk.nothing')}</p>`,
        )}
        ${selection.error && html`<code class="error">${[selection.error, selection.response].join('\n').trim()}</code>`}
      </div>
    <//>
  `;
}

/** @param {{ name: string }} props */
export function ReplayDialog({ name }) {
  const [values, setValues] = useState(/** @type {Values} */ ({}));
  const conditions = { from: asInstant(values.from), to: asInstant(values.to), topic: asText(values.topic) };
  const selection = {
    ...(Object.values(conditions).some(Boolean) ? conditions : { all: true }),
    again: Boolean(values.again),
  };

  return html`
    <${BulkDialog} name=${name} action="replay" selection=${selection} onChange=${setValues}>
      <p class="muted">${t('replay.text')}</p>

      <div class="fields">
        <${Field} name="from" type="datetime-local" label=${t('message.from')} />
        <${Field} name="to" type="datetime-local" label=${t('message.to')} />
      </div>
      <${Field} name="topic" label=${t('message.topicOrPattern')} placeholder="#" />
      <${Check} name="again" label=${t('replay.again')} />
    <//>
  `;
}
