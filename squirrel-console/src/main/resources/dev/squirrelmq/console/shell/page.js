import { html } from '../libraries.js';
import { AuditPage } from '../audit/audit-page.js';
import { AccessPage } from '../access/access-page.js';
import { href } from '../core/route.js';
import { DeadPage } from '../deliveries/dead-page.js';
import { MessagePage } from '../messages/message-page.js';
import { MessagesPage } from '../messages/messages-page.js';
import { ScheduledPage } from '../messages/scheduled-page.js';
import { SearchPage } from '../messages/search-page.js';
import { OverviewPage } from '../overview/overview-page.js';
import { RoutingPage } from '../routing/routing-page.js';
import { SourcesPage } from '../sources/sources-page.js';
import { SubscriptionPage } from '../subscriptions/subscription-page.js';
import { SubscriptionsPage } from '../subscriptions/subscriptions-page.js';
import { t } from '../text/translate.js';
import { Empty } from '../ui/content.js';

/** @param {{ page: string, name: string, query: Values }} props */
export function Page({ page, name, query }) {
  switch (page) {
    case '':
      return html`<${OverviewPage} />`;
    case 'routing':
      return html`<${RoutingPage} />`;
    case 'subscriptions':
      return name ? html`<${SubscriptionPage} name=${name} />` : html`<${SubscriptionsPage} />`;
    case 'sources':
      return html`<${SourcesPage} />`;
    case 'messages':
      return name ? html`<${MessagePage} id=${name} />` : html`<${MessagesPage} query=${query} />`;
    case 'search':
      return html`<${SearchPage} text=${query.q ?? ''} />`;
    case 'scheduled':
      return html`<${ScheduledPage} />`;
    case 'dead':
      return html`<${DeadPage} only=${name} />`;
    case 'audit':
      return html`<${AuditPage} query=${query} />`;
    case 'access':
      return html`<${AccessPage} />`;
    default:
      return html`
        <${Empty} icon="search" title=${t('shell.noPage')}>
          <a class="button" href=${href('')}>${t('shell.home')}</a>
        <//>
      `;
  }
}
