import { html, useState } from '../libraries.js';
import { SLOW } from '../core/load.js';
import { useIdentity } from '../core/session.js';
import { MessageLink } from '../messages/message-table.js';
import { number } from '../text/format.js';
import { t } from '../text/translate.js';
import { Empty } from '../ui/content.js';
import { usePages } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { BulkButton } from './bulk-dialogs.js';

/**
 * The dead letters of a subscription that ended in one error and one reply, to be picked one by one.
 *
 * @param {{ name: string, error: string, response: string }} props
 */
export function DeadLetters({ name, error, response }) {
  const { content } = usePages(
    {
      path: `subscriptions/${name}/deliveries`,
      query: { state: 'dead' },
      keep: (/** @type {Api.DeliverySummary} */ letter) =>
        (letter.lastError ?? '') === error && (letter.lastResponse ?? '') === response,
      part: error + response,
      every: SLOW,
      empty: html`<${Empty} icon="check" title=${t('dead.none')} />`,
    },
    (letters) => html`<${Picker} name=${name} letters=${letters} />`,
  );
  return html`<div class="letters">${content}</div>`;
}

/** @param {{ name: string, letters: Api.DeliverySummary[] }} props */
function Picker({ name, letters }) {
  const [ticked, setTicked] = useState(/** @type {string[]} */ ([]));
  const { viewer } = useIdentity();
  const listed = letters.map(({ messageId }) => messageId);
  const ids = listed.filter((id) => ticked.includes(id));
  const all = ids.length === listed.length;
  /** @param {string} id */
  const toggle = (id) => setTicked(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);

  return html`
    ${
      !viewer &&
      html`<div class="toolbar">
        <label class="check">
          <input
            type="checkbox"
            checked=${all}
            indeterminate=${!all && ids.length > 0}
            onChange=${() => setTicked(all ? [] : listed)}
          />
          ${ids.length ? t('dead.selected', { count: ids.length }) : t('dead.selectAll')}
        </label>
        <div class="row">
          <${BulkButton} name=${name} action="redrive" selection=${{ ids }}>${t('bulk.redriveSelected')}<//>
          <${BulkButton} name=${name} action="discard" selection=${{ ids, state: 'dead' }}>
            ${t('bulk.discardSelected')}
          <//>
        </div>
      </div>`
    }
    ${table(letters, ({ messageId }) => messageId, [
      !viewer && {
        label: t('dead.select'),
        kind: 'tick',
        cell: ({ messageId }) => html`
          <input
            type="checkbox"
            aria-label="${t('dead.select')} ${messageId}"
            checked=${ids.includes(messageId)}
            onChange=${() => toggle(messageId)}
          />
        `,
      },
      {
        label: t('column.message'),
        kind: 'main',
        cell: ({ messageId, topic }) => html`<${MessageLink} id=${messageId} topic=${topic} />`,
      },
      { label: t('column.attempts'), kind: 'figure', cell: ({ attemptCount }) => number(attemptCount) },
      !viewer && {
        label: t('column.actions'),
        kind: 'actions',
        cell: ({ messageId }) => html`
          <${BulkButton} name=${name} action="redrive" selection=${{ ids: [messageId] }} />
          <${BulkButton} name=${name} action="discard" selection=${{ ids: [messageId], state: 'dead' }} />
        `,
      },
    ])}
  `;
}
