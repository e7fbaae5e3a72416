import { html } from '../libraries.js';
import { href, useParameter } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { number, rate } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card, Chips, Empty, Heading, whenLoaded } from '../ui/content.js';
import { Choice } from '../ui/fields.js';
import { FilterBox } from '../ui/filter-box.js';
import { useFirst } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { Relative } from '../ui/time.js';
import { useSubscriptions } from './live.js';
import { gravestFirst, StatusBadge, statusOf } from './status.js';
import { NewSubscriptionButton } from './subscription-dialog.js';
import { mentioning, Target } from './target.js';

export function SubscriptionsPage() {
  return html`
    <${Heading} title=${t('subscriptions.title')} lead=${t('subscriptions.lead')}>
      <${NewSubscriptionButton} kind="primary" />
    <//>
    ${whenLoaded(useSubscriptions(), (all) =>
      all.length ? html`<${List} all=${all} />` : html`<${NoSubscriptions} />`,
    )}
  `;
}

export function NoSubscriptions() {
  const { maySubscribe, viewer } = useIdentity();
  const why = maySubscribe || viewer ? 'subscriptions.noneText' : 'subscriptions.notAllowed';
  return html`
    <${Card}>
      <${Empty} icon="inbox" title=${t('subscriptions.none')} text=${t(why)}>
        <${NewSubscriptionButton} />
      <//>
    <//>
  `;
}

/** @param {{ all: import('./live.js').Live[] }} props */
function List({ all }) {
  const [text] = useParameter('filter');
  const [chosen, setView] = useParameter('view');
  const view = chosen || 'all';
  const found = mentioning(all, text);
  const troubled = gravestFirst(found.filter((subscription) => statusOf(subscription) !== 'ok'));
  const [shown, more] = useFirst(view === 'all' ? found : troubled);
  const views = [
    ['all', `${t('list.all')} · ${number(found.length)}`],
    ['troubled', `${t('attention.title')} · ${number(troubled.length)}`],
  ];
  return html`
    <${Card}>
      <div class="toolbar">
        <${FilterBox} parameter="filter" label=${t('subscriptions.filter')} />
        <${Choice} label=${t('column.status')} options=${views} value=${view} onChange=${setView} />
      </div>
      ${shown.length ? subscriptionTable(shown) : html`<${Empty} icon="search" title=${t('subscriptions.noMatch')} />`}
      ${more}
    <//>
  `;
}

/** @param {import('./live.js').Live[]} subscriptions */
function subscriptionTable(subscriptions) {
  return table(subscriptions, ({ name }) => name, [
    {
      label: t('column.name'),
      kind: 'main',
      cell: ({ name, target }) => html`
        <a href=${href(`subscriptions/${name}`)}>${name}</a>
        <small><${Target} target=${target} /></small>
      `,
    },
    {
      label: t('column.topics'),
      cell: ({ topics }) => html`<${Chips} items=${topics} most=${3} />`,
    },
    {
      label: t('column.status'),
      cell: (subscription) => html`<${StatusBadge} subscription=${subscription} />`,
    },
    { label: t('figure.delivered'), kind: 'figure', cell: ({ rates }) => rate(rates.delivered) },
    {
      label: t('figure.backlog'),
      kind: 'figure',
      cell: ({ stats }) => html`
        <span>${number(stats.pending)}</span>
        ${
          stats.oldestPendingAt &&
          html`
            <small>
              ${t('figure.oldest')}${' '}
              <${Relative} at=${stats.oldestPendingAt} />
            </small>
          `
        }
      `,
    },
    {
      label: t('dead.title'),
      kind: 'figure',
      cell: ({ name, stats }) =>
        stats.dead ? html`<a class="toned bad" href=${href(`dead/${name}`)}>${number(stats.dead)}</a>` : '0',
    },
  ]);
}
