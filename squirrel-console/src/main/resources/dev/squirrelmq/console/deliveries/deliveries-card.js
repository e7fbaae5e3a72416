import { html, useState } from '../libraries.js';
import { LIVE } from '../core/load.js';
import { useParameter } from '../core/route.js';
import { MessageLink, StateBadge } from '../messages/message-table.js';
import { number } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card, Empty } from '../ui/content.js';
import { Choice } from '../ui/fields.js';
import { usePages } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { Relative } from '../ui/time.js';
import { BulkButton } from './bulk-dialogs.js';

/**
 * A subscription's deliveries, oldest first.
 *
 * @param {{ subscription: Api.Subscription }} props
 */
export function DeliveriesCard({ subscription: { name, target, stats } }) {
  const [first] = useState(/** @type {Api.DeliveryState} */ (stats.dead && !stats.pending ? 'dead' : 'pending'));
  const [chosen, setState] = useParameter('state');
  /** @type {Api.DeliveryState[]} */
  const states = [
    'pending',
    'dead',
    target.type === 'kafka' || (target.type === 'amqp' && !target.receipts) ? 'handed-off' : 'delivered',
    'discarded',
  ];
  const state = states.find((each) => each === chosen) ?? first;
  const empty = html`
    <${Empty} icon="inbox" title=${t(state === 'pending' ? 'deliveries.nonePending' : 'deliveries.none')} />
  `;
  const { content } = usePages(
    { path: `subscriptions/${name}/deliveries`, query: { state }, every: LIVE, empty },
    deliveryTable,
  );
  const open = (state === 'pending' || state === 'dead') && stats[state] > 0;
  return html`
    <${Card}>
      <div class="toolbar">
        <${Choice}
          label=${t('column.state')}
          value=${state}
          onChange=${setState}
          options=${states.map((each) => [each, t(`state.${each}`)])}
        />
        ${
          open &&
          html`
            <div class="row">
              <${BulkButton}
                name=${name}
                action=${state === 'dead' ? 'redrive' : 'retry-now'}
                selection=${{ all: true }}
              >
                ${t(state === 'dead' ? 'bulk.redriveAll' : 'bulk.retryAll')}
              <//>
              <${BulkButton} name=${name} action="discard" selection=${{ all: true, state }}>${t('bulk.discardAll')}<//>
            </div>
          `
        }
      </div>
      ${content}
    <//>
  `;
}

/** @param {Api.DeliverySummary[]} deliveries */
function deliveryTable(deliveries) {
  return table(deliveries, ({ messageId }) => messageId, [
    {
      label: t('column.message'),
      kind: 'main',
      cell: ({ messageId, topic }) => html`<${MessageLink} id=${messageId} topic=${topic} />`,
    },
    {
      label: t('column.state'),
      cell: ({ state, deadReason, lastError }) => html`
        <${StateBadge} state=${state} reason=${deadReason} />
        ${lastError && html`<small class="clipped" title=${lastError}>${lastError}</small>`}
      `,
    },
    { label: t('column.attempts'), kind: 'figure', cell: ({ attemptCount }) => number(attemptCount) },
    deliveries.some(({ nextAttemptAt }) => nextAttemptAt) && {
      label: t('column.due'),
      kind: 'figure',
      cell: ({ nextAttemptAt }) => nextAttemptAt && html`<${Relative} at=${nextAttemptAt} />`,
    },
  ]);
}
