import { html, useState } from '../libraries.js';
import { get } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { useSubscriptions } from '../subscriptions/live.js';
import { number } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading, whenLoaded } from '../ui/content.js';
import { Icon } from '../ui/icon.js';
import { useFirst } from '../ui/paging.js';
import { BulkButton } from './bulk-dialogs.js';
import { DeadLetters } from './dead-letters.js';

const SUBSCRIPTIONS_AT_A_TIME = 10;
const GROUPS_AT_A_TIME = 8;

/** Grouping reads every dead letter of a subscription, so it is not done as often as counters are read. */
const REGROUP_MILLIS = 5000;

/** @typedef {{ error: string, count: number, reasons: Api.DeadReason[] }} Group */

/** @param {{ only: string }} props the name of a subscription, or empty for all */
export function DeadPage({ only }) {
  const loading = useSubscriptions();
  const affected = (loading.data ?? []).filter(({ name, stats }) => stats.dead > 0 && (!only || name === only));
  const [shown, more] = useFirst(affected, SUBSCRIPTIONS_AT_A_TIME);
  const none = html`<${Card}><${Empty} icon="check" title=${t('dead.none')} text=${t('dead.noneText')} /><//>`;
  return html`
    <${Heading} title=${t('dead.title')} lead=${t('dead.lead')} back=${only && [href('dead'), t('dead.everywhere')]} />
    ${whenLoaded(loading, () =>
      shown.length
        ? shown.map((subscription) => html`<${Groups} key=${subscription.name} ...${subscription} />`)
        : none,
    )}
    ${more}
  `;
}

/** @param {Api.Subscription} props */
function Groups({ name, stats }) {
  const loading = useLoad(
    async (signal) => byError(await get(`subscriptions/${name}/dead-groups`, { signal })),
    name,
    REGROUP_MILLIS,
  );
  const [shown, more] = useFirst(loading.data ?? [], GROUPS_AT_A_TIME);
  const title = html`
    <a href=${href(`subscriptions/${name}`)}>${name}</a>
    <span class="muted">${t('dead.count', { count: stats.dead })}</span>
  `;
  const actions = html`
    <${BulkButton} name=${name} action="redrive" kind="primary" selection=${{ all: true }}>${t('bulk.redriveAll')}<//>
    <${BulkButton} name=${name} action="discard" selection=${{ all: true, state: 'dead' }}>${t('bulk.discardAll')}<//>
  `;
  return html`
    <${Card} title=${title} actions=${actions}>
      ${whenLoaded(loading, () =>
        shown.map((group) => html`<${GroupRow} key=${group.error} name=${name} ...${group} />`),
      )}
      ${more}
    <//>
  `;
}

/**
 * A selection names an error but no reason, so groups that differ only in their reason are shown as one.
 *
 * @param {Api.Page<Api.DeadGroup>} page
 */
function byError({ items }) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const { error, count, deadReason } of items) {
    const known = groups.get(error) ?? { count: 0, reasons: [] };
    groups.set(error, { error, count: known.count + count, reasons: [...known.reasons, deadReason] });
  }
  return [...groups.values()];
}

/** @param {Group & { name: string }} props */
function GroupRow({ name, error, count, reasons }) {
  const [open, setOpen] = useState(false);
  return html`
    <div class="group" role="group" aria-label=${error || t('dead.noError')}>
      <div class="line">
        <button class="disclosure" aria-expanded=${open} onClick=${() => setOpen(!open)}>
          <${Icon} name="forward" />
          <span class="count bad">${number(count)}</span>
          <span>
            ${error ? html`<code>${error}</code>` : t('dead.noError')}
            <small>${reasons.map((reason) => t(`reason.${reason}`)).join(' · ')}</small>
          </span>
        </button>
        <div class="row">
          <${BulkButton} name=${name} action="redrive" selection=${{ error }} />
          <${BulkButton} name=${name} action="discard" selection=${{ error, state: 'dead' }} />
        </div>
      </div>
      ${open && html`<${DeadLetters} name=${name} error=${error} />`}
    </div>
  `;
}
