import { html } from '../libraries.js';
import { get } from '../core/api.js';
import { everything } from '../core/lists.js';
import { LIVE, SLOW, useLoad } from '../core/load.js';
import { useParameter } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { useSubscriptions } from '../subscriptions/live.js';
import { NewSubscriptionButton } from '../subscriptions/subscription-dialog.js';
import { NoSubscriptions } from '../subscriptions/subscriptions-page.js';
import { mentioning } from '../subscriptions/target.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading, whenLoaded } from '../ui/content.js';
import { FilterBox } from '../ui/filter-box.js';
import { useFirst } from '../ui/paging.js';
import { allOf, contentConditions } from './conditions.js';
import { RoutingMap } from './map.js';

const ROWS_AT_A_TIME = 25;
const NAMED_RECEIVERS = 8;

export function RoutingPage() {
  const withKeyFilter = useKeyFilters();
  return html`
    <${Heading} title=${t('routing.title')} lead=${t('routing.lead')}><${NewSubscriptionButton} /><//>
    ${whenLoaded(useSubscriptions(), (all) =>
      all.length ? html`<${Explorer} all=${all.map(withKeyFilter)} />` : html`<${NoSubscriptions} />`,
    )}
  `;
}

/** Gives a function that adds its key's filter to a subscription. A client key may not read keys. */
function useKeyFilters() {
  const { owner, viewer } = useIdentity();
  /** @type {import('../core/load.js').Loading<Api.Key[]>} */
  const keys = useLoad(async (signal) => (owner || viewer ? everything('keys', signal) : []), [owner, viewer], SLOW);
  const filters = new Map(keys.data?.map(({ name, filter }) => [name, filter?.when]));
  return (/** @type {Api.Subscription} */ subscription) => ({
    ...subscription,
    keyWhen: filters.get(subscription.owner ?? ''),
  });
}

/** @param {{ all: import('../subscriptions/live.js').Live[] }} props */
function Explorer({ all }) {
  const [typed, setTyped] = useParameter('topic');
  const [tenant] = useParameter('tenant');
  const [text] = useParameter('filter');
  const topic = typed.trim();
  const { data: receivers, error } = useLoad(
    async (signal) => {
      if (!topic) return undefined;
      /** @type {{ subscriptions: string[] }} */
      const { subscriptions } = await get('routes', {
        query: { topic, tenant: tenant.trim(), withHeaders: 'any' },
        signal,
      });
      return new Set(subscriptions);
    },
    [topic, tenant],
    LIVE,
  );

  // Neighbours by topic keep the lines from crossing. Where not all fit, those that the topic reaches go first.
  const found = mentioning(all, text).toSorted(
    ({ topics: [a = ''] }, { topics: [b = ''] }) => Number(a > b) - Number(a < b),
  );
  if (receivers && found.length > ROWS_AT_A_TIME) {
    found.sort((a, b) => Number(receivers.has(b.name)) - Number(receivers.has(a.name)));
  }
  const [shown, more] = useFirst(found, ROWS_AT_A_TIME);

  return html`
    <${Card}>
      <div class="filters three">
        <${FilterBox} labelled parameter="topic" label=${t('routing.probe')} placeholder=${t('routing.probeHint')} />
        <${FilterBox} labelled parameter="tenant" label=${t('routing.tenant')} />
        <${FilterBox} labelled parameter="filter" label=${t('subscriptions.filter')} />
        <p class="answer" role="status">
          ${error?.message ?? (receivers && answer(all.filter(({ name }) => receivers.has(name))))}
        </p>
      </div>
      ${
        shown.length
          ? html`<${RoutingMap} subscriptions=${shown} topic=${topic} receivers=${receivers} onPick=${setTyped} />`
          : html`<${Empty} icon="search" title=${t('subscriptions.noMatch')} />`
      }
      ${more}
    <//>
  `;
}

/** @param {Api.Subscription[]} receivers */
function answer(receivers) {
  if (!receivers.length) return t('routing.nobody');
  const named = receivers.slice(0, NAMED_RECEIVERS).map((subscription) => {
    const { name } = subscription;
    const conditions = allOf(contentConditions(subscription));
    return conditions ? t('routing.if', { name, conditions }) : name;
  });
  const separator = receivers.some((each) => contentConditions(each).length) ? '; ' : ', ';
  const names = [...named, ...(receivers.length > named.length ? ['…'] : [])].join(separator);
  return t('routing.receivers', { count: receivers.length, names });
}
