import { html, useState } from '../libraries.js';
import { get } from '../core/api.js';
import { SLOW, useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { useSubscriptions } from '../subscriptions/live.js';
import { number } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading, Notice, whenLoaded } from '../ui/content.js';
import { Icon } from '../ui/icon.js';
import { useFirst } from '../ui/paging.js';
import { BulkButton } from './bulk-dialogs.js';
import { DeadLetters } from './dead-letters.js';

const SUBSCRIPTIONS_AT_A_TIME = 10;
const GROUPS_AT_A_TIME = 8;

/** The node names only this many groups, the largest. */
const MOST_GROUPS = 100;

/** @typedef {{ error: string, response: string, count: number, reasons: Api.DeadReason[] }} Group */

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
    async (signal) =>
      byError(
        await get(`subscriptions/${name}/dead-groups`, { query: { by: 'response' }, signal, patience: Infinity }),
      ),
    name,
    SLOW,
  );
  const groups = loading.data ?? [];
  const [shown, more] = useFirst(groups, GROUPS_AT_A_TIME);
  const cut = groups.flatMap(({ reasons }) => reasons).length >= MOST_GROUPS;
  const ungrouped = stats.dead - groups.reduce((sum, { count }) => sum + count, 0);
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
        shown.map((group) => html`<${GroupRow} key=${group.error + group.response} name=${name} ...${group} />`),
      )}
      ${more} ${cut && ungrouped > 0 && html`<${Notice} tone="info">${t('dead.ungrouped', { count: ungrouped })}<//>`}
    <//>
  `;
}

/**
 * A selection names an error and a reply but no reason, so groups that differ only in their reason are shown as one.
 *
 * @param {Api.Page<Api.DeadGroup>} page
 */
function byError({ items }) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const { error, response: reply, count, deadReason } of items) {
    // A viewer without bodies gets no reply.
    const response = reply ?? '';
    const key = JSON.stringify([error, response]);
    const known = groups.get(key) ?? { count: 0, reasons: [] };
    groups.set(key, { error, response, count: known.count + count, reasons: [...known.reasons, deadReason] });
  }
  return [...groups.values()];
}

/** @param {Group & { name: string }} props */
function GroupRow({ name, error, response, count, reasons }) {
  const [open, setOpen] = useState(false);
  return html`
    <div class="group" role="group" aria-label=${`${error} ${response}`.trim() || t('dead.noError')}>
      <div class="line">
        <button class="disclosure" aria-expanded=${open} onClick=${() => setOpen(!open)}>
          <${Icon} name="forward" />
          <span class="count bad">${number(count)}</span>
          <span>
            ${error ? html`<code>${error}</code>` : t('dead.noError')}
            ${response && html`<code class="clipped reply-line" title=${response}>${response}</code>`}
            <small>${reasons.map((reason) => t(`reason.${reason}`)).join(' · ')}</small>
          </span>
        </button>
        <div class="row">
          <${BulkButton} name=${name} action="redrive" selection=${{ error, response }} />
          <${BulkButton} name=${name} action="discard" selection=${{ error, response, state: 'dead' }} />
        </div>
      </div>
      ${open && html`<${DeadLetters} name=${name} error=${error} response=${response} />`}
    </div>
  `;
}
