import { html } from '../libraries.js';
import { SLOW, useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { live } from '../core/totals.js';
import { BulkButton } from '../deliveries/bulk-dialogs.js';
import { PauseButton } from '../subscriptions/pause-button.js';
import { gravestFirst, StatusBadge, statusOf } from '../subscriptions/status.js';
import { span } from '../text/format.js';
import { isPhrase, t } from '../text/translate.js';
import { Card, Notice } from '../ui/content.js';
import { useFirst } from '../ui/paging.js';

const AT_A_TIME = 5;

/**
 * The subscriptions that somebody should look at, gravest first, each with its remedy.
 *
 * @param {{ subscriptions: import('../subscriptions/live.js').Live[] }} props
 */
export function Attention({ subscriptions }) {
  const isLive = live.use();
  const troubled = gravestFirst(subscriptions.filter((each) => statusOf(each) !== 'ok'));
  const [shown, more] = useFirst(troubled, AT_A_TIME);
  if (!troubled.length) {
    if (!isLive) return html`<${Notice} tone="warn">${t('attention.unknown')}<//>`;
    return html`<${Notice} tone="good" icon="check">${t('attention.none', { count: subscriptions.length })}<//>`;
  }
  return html`
    <${Card}
      title=${html`
        ${t('attention.title')}
        <span class="count quiet">${troubled.length}</span>
      `}
    >
      <ul class="attention">
        ${shown.map(concern)}
      </ul>
      ${more}
    <//>
  `;
}

/** @param {import('../subscriptions/live.js').Live} subscription */
function concern(subscription) {
  const { name, stats, paused, pauseReason } = subscription;
  const age = stats.oldestPendingAt && span(Date.now() - Date.parse(stats.oldestPendingAt));
  // An error from before a pause is not the reason for it.
  const lastError = !paused && subscription.lastError;
  const facts = [
    stats.dead > 0 && t('dead.count', { count: stats.dead }),
    age && t('attention.waiting', { count: stats.pending, age }),
  ];
  return html`
    <li key=${name}>
      <span><${StatusBadge} subscription=${subscription} /></span>
      <div>
        <a href=${href(`subscriptions/${name}`)}><strong>${name}</strong></a>
        <span class="muted">${facts.filter(Boolean).join(' · ')}</span>
        ${pauseReason && html`<small>${t(`subscription.${pauseReason}`)}</small>`}
        ${lastError && html`<small class="clipped" title=${lastError}><code>${lastError}</code></small>`}
      </div>
      <div class="row">
        ${paused && !pauseReason && html`<${PauseButton} kind="small" subscription=${subscription} />`}
        ${
          stats.dead > 0 &&
          html`
            <a class="button small" href=${href(`dead/${name}`)}>${t('dead.review')}</a>
            <${BulkButton} name=${name} action="redrive" selection=${{ all: true }} />
          `
        }
      </div>
    </li>
  `;
}

/** Warns when the node itself is in trouble. */
export function Readiness() {
  const { data } = useLoad(
    async (signal) => {
      const reply = await fetch('readyz', {
        signal: AbortSignal.any([signal, AbortSignal.timeout(SLOW)]),
        cache: 'no-store',
      });
      /** @type {{ store?: string, broker?: string }} */
      const parts = await reply.json();
      return { ready: reply.ok, ...parts };
    },
    'readiness',
    SLOW,
  );
  if (data && !data.ready) {
    const phrase = `attention.store-${data.store}`;
    return html`<${Notice} tone="bad">${t(isPhrase(phrase) ? phrase : 'attention.store-down')}<//>`;
  }
  return data?.broker === 'down' && html`<${Notice} tone="warn">${t('attention.brokerDown')}<//>`;
}
