import { html } from '../libraries.js';
import { change, get } from '../core/api.js';
import { LIVE, useLoad } from '../core/load.js';
import { t } from '../text/translate.js';
import { Notice, whenLoaded } from './content.js';
import { FormDialog } from './dialog.js';
import { Check } from './fields.js';
import { toast } from './toast.js';

/**
 * Deletes a resource. If messages would be lost with it, it says so first and asks for a tick.
 *
 * @param {{ collection: 'apps' | 'keys' | 'sources' | 'subscriptions', name: string, onDeleted?: () => void }} props
 */
export function DeleteDialog({ collection, name, onDeleted }) {
  const loss = useLoad((signal) => lossOf(collection, name, signal), [collection, name], LIVE);
  /** @param {Values} values */
  async function remove({ force }) {
    await change('DELETE', `${collection}/${name}`, { query: { force: force && true } });
    toast(t('delete.done', { name }));
    onDeleted?.();
  }
  return html`
    <${FormDialog}
      title=${t('delete.title', { name })}
      action=${t('action.delete')}
      danger
      disabled=${!loss.data}
      onSubmit=${remove}
    >
      <p>${t(`delete.${collection}`)}</p>
      ${whenLoaded(
        loss,
        (parts) =>
          parts.length > 0 &&
          html`
            <${Notice} tone="warn">${t('delete.loses', { parts: parts.join(' · ') })}<//>
            <${Check} name="force" required label=${t('delete.force')} />
          `,
      )}
    <//>
  `;
}

/**
 * What would be lost with a resource, in words.
 *
 * @param {string} collection
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function lossOf(collection, name, signal) {
  /** @type {Partial<Api.Overview>} */
  let held = {};
  if (collection === 'apps') held = await get('overview', { app: name, signal });
  if (collection === 'subscriptions')
    held = /** @type {Api.Subscription} */ (await get(`subscriptions/${name}`, { signal })).stats;
  return /** @type {const} */ (['pending', 'dead', 'scheduled']).flatMap((state) =>
    held[state] ? t(`delete.${state}`, { count: held[state] }) : [],
  );
}
