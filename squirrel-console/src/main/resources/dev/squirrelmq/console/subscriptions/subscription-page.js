import { html } from '../libraries.js';
import { ChangesCard } from '../audit/latest-changes.js';
import { HistoryCard } from '../history/history-card.js';
import { refusedWith } from '../core/api.js';
import { href } from '../core/route.js';
import { ReplayDialog } from '../deliveries/bulk-dialogs.js';
import { DeliveriesCard } from '../deliveries/deliveries-card.js';
import { PublishDialog } from '../messages/publish-dialog.js';
import { number, rate } from '../text/format.js';
import { t } from '../text/translate.js';
import { Empty, Heading, Notice, whenLoaded } from '../ui/content.js';
import { DialogButton } from '../ui/dialog.js';
import { Relative } from '../ui/time.js';
import { useSubscription } from './live.js';
import { PauseButton } from './pause-button.js';
import { ReceivingCard, SettingsCard } from './settings-cards.js';
import { StatusBadge } from './status.js';
import { SubscriptionDialog } from './subscription-dialog.js';

/** @param {{ name: string }} props */
export function SubscriptionPage({ name }) {
  const loading = useSubscription(name);
  if (refusedWith(loading.error, 400, 404)) {
    return html`
      <${Empty} icon="inbox" title=${t('subscription.missing', { name })}>
        <a class="button" href=${href('subscriptions')}>${t('subscriptions.title')}</a>
      <//>
    `;
  }
  return whenLoaded(loading, (subscription) => html`<${Details} subscription=${subscription} />`);
}

/** @param {{ subscription: import('./live.js').Live }} props */
function Details({ subscription }) {
  const { name, description, paused, pauseReason, health, lastError, rejections, stats, rates } = subscription;
  const held = paused ? (pauseReason ?? 'paused') : health !== 'ok' && health;
  const oldest =
    stats.oldestPendingAt &&
    html`
      ${t('figure.oldest')}${' '}
      <${Relative} at=${stats.oldestPendingAt} />
    `;
  return html`
    <${Heading}
      title=${name}
      lead=${description}
      back=${[href('subscriptions'), t('subscriptions.title')]}
      badge=${html`<${StatusBadge} subscription=${subscription} />`}
    >
      <${PauseButton} subscription=${subscription} />
      <${DialogButton} icon="send" dialog=${html`<${PublishDialog} only=${subscription} />`}> ${t('publish.test')} <//>
      <${DialogButton} icon="redo" dialog=${html`<${ReplayDialog} name=${name} />`}> ${t('action.replay')} <//>
      <${DialogButton} kind="primary" dialog=${html`<${SubscriptionDialog} edited=${subscription} />`}>
        ${t('action.edit')}
      <//>
    <//>
    ${
      held &&
      html`
        <${Notice} tone=${paused ? 'warn' : 'bad'} icon=${paused ? 'pause' : 'alert'}>
          ${t(`subscription.${held}`)}${!paused && lastError && html`<code class="error">${lastError}</code>`}
        <//>
      `
    }
    ${rejections === 'not-returned' && html`<${Notice} tone="warn" icon="alert">${t('subscription.notReturned')}<//>`}
    <div class="tiles">
      ${tile(t('figure.backlog'), number(stats.pending), oldest || t('subscription.caughtUp'))}
      ${tile(t('figure.delivered'), number(stats.delivered), rate(rates.delivered))}
      ${tile(t('figure.failed'), number(stats.failed), rate(rates.failed))}
      ${tile(
        t('dead.title'),
        number(stats.dead),
        stats.dead > 0 && html`<a href=${href(`dead/${name}`)}>${t('dead.review')}</a>`,
      )}
    </div>
    <${HistoryCard} name=${name} />
    <div class="columns">
      <${DeliveriesCard} subscription=${subscription} />
      <div class="stack">
        <${SettingsCard} subscription=${subscription} />
        <${ReceivingCard} subscription=${subscription} />
        <${ChangesCard} kind="subscription" name=${name} />
      </div>
    </div>
  `;
}

/**
 * @param {string} label
 * @param {string} figure
 * @param {Html} note
 */
function tile(label, figure, note) {
  return html`
    <section class="card tile">
      <h2>${label}</h2>
      <strong>${figure}</strong>
      <small>${note}</small>
    </section>
  `;
}
