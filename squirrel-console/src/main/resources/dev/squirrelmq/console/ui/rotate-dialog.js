import { html } from '../libraries.js';
import { get } from '../core/api.js';
import { LIVE, useLoad } from '../core/load.js';
import { timestamp } from '../text/format.js';
import { t } from '../text/translate.js';
import { Notice, whenLoaded } from './content.js';
import { FormDialog } from './dialog.js';
import { Check, Field } from './fields.js';
import { asText } from './form-values.js';

/**
 * Replaces a token, a secret or an address. Only one earlier value is kept, so a rotation within a grace asks first.
 *
 * @param {object} props
 * @param {string} props.path of the resource
 * @param {string} props.title
 * @param {string} props.grace by default
 * @param {string} props.hint
 * @param {(body: { grace?: string }) => Promise<Html | void>} props.onRotate
 */
export function RotateDialog({ path, title, grace, hint, onRotate }) {
  /** @type {import('../core/load.js').Loading<Api.Resource>} */
  const resource = useLoad((signal) => get(path, { signal }), path, LIVE);
  return html`
    <${FormDialog}
      title=${title}
      action=${t('action.rotate')}
      disabled=${!resource.data}
      onSubmit=${(/** @type {Values} */ values) => onRotate({ grace: asText(values.grace) })}
    >
      <${Field} name="grace" label=${t('key.grace')} value=${grace} hint=${hint} />
      ${whenLoaded(
        resource,
        ({ graceUntil }) =>
          graceUntil &&
          html`
            <${Notice} tone="warn">${t('key.graceRuns', { until: timestamp(graceUntil).slice(0, 19) })}<//>
            <${Check} name="endGrace" required label=${t('key.endGrace')} />
          `,
      )}
    <//>
  `;
}
