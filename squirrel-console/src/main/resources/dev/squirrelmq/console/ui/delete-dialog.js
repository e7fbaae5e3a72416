import { html, useState } from '../libraries.js';
import { change, refusedWith } from '../core/api.js';
import { t } from '../text/translate.js';
import { FormDialog } from './dialog.js';
import { Check } from './fields.js';
import { toast } from './toast.js';

/**
 * Deletes a resource. Only once the node has said that messages would be lost does it offer to force that.
 *
 * @param {{ collection: 'apps' | 'keys' | 'sources' | 'subscriptions', name: string, onDeleted?: () => void }} props
 */
export function DeleteDialog({ collection, name, onDeleted }) {
  const [holdsMessages, setHoldsMessages] = useState(false);
  /** @param {Values} values */
  async function remove({ force }) {
    try {
      await change('DELETE', `${collection}/${name}`, { query: { force: force && true } });
    } catch (error) {
      if (refusedWith(error, 409)) setHoldsMessages(true);
      throw error;
    }
    toast(t('delete.done', { name }));
    onDeleted?.();
  }
  return html`
    <${FormDialog} title=${t('delete.title', { name })} action=${t('action.delete')} danger onSubmit=${remove}>
      <p>${t(`delete.${collection}`)}</p>
      ${holdsMessages && html`<${Check} name="force" label=${t('delete.force')} />`}
    <//>
  `;
}
