import { html } from '../libraries.js';
import { href } from '../core/route.js';
import { en } from '../text/en.js';
import { t } from '../text/translate.js';
import { Exact } from '../ui/time.js';

const SQUIRREL = '_squirrel';

/** An entry with more fields than this, such as a creation, shows them on demand. */
const FIELDS_IN_SIGHT = 4;

/** @param {Api.AuditEntry[]} entries */
export function auditEntries(entries) {
  return html`<ol class="audit">
    ${entries.map(entry)}
  </ol>`;
}

/** @param {Api.AuditEntry} entry */
function entry({ at, actor, action, kind, name, changes }) {
  const fields = Object.entries(changes);
  const list = html`<dl>${fields.map(([field, values]) => change(field, values))}</dl>`;
  return html`
    <li>
      <p>
        <strong>${actor === SQUIRREL ? 'Squirrel' : actor}</strong>
        <span>${actionText(action)}</span>
        <span>${t(`audit.kind.${kind}`)}</span>
        ${kind !== 'message' && html`<a href=${href('audit', { kind, name })}>${name}</a>`}
        <small><${Exact} at=${at} /></small>
      </p>
      ${
        fields.length > FIELDS_IN_SIGHT
          ? html`<details>
              <summary>${t('audit.fields', { count: fields.length })}</summary>
              ${list}
            </details>`
          : list
      }
    </li>
  `;
}

/** @param {string} action a newer node may have one that has no phrase here */
function actionText(action) {
  const phrase = `audit.action.${action}`;
  return phrase in en ? t(/** @type {import('../text/translate.js').Phrase} */ (phrase)) : action;
}

/**
 * @param {string} field
 * @param {Api.AuditChange} values
 */
function change(field, { from, to }) {
  return html`
    <dt>${field}</dt>
    <dd>
      ${from != null && html`<del>${text(from)}</del>`}${from != null && to != null && ' → '}${to != null && html`<ins>${text(to)}</ins>`}
    </dd>
  `;
}

/** @param {unknown} value */
const text = (value) => (typeof value === 'string' && value ? value : JSON.stringify(value));
