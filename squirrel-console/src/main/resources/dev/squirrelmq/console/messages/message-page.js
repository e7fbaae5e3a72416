import { html } from '../libraries.js';
import { get, refusedWith } from '../core/api.js';
import { LIVE, SLOW, useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { BulkButton } from '../deliveries/bulk-dialogs.js';
import { NewSubscriptionButton } from '../subscriptions/subscription-dialog.js';
import { t } from '../text/translate.js';
import { Card, Empty, Facts, Heading, Notice, whenLoaded } from '../ui/content.js';
import { Copyable } from '../ui/copyable.js';
import { Exact, Relative } from '../ui/time.js';
import { BodyCard } from './body-card.js';
import { EraseButton } from './erase-dialogs.js';
import { fateOf, STATE_TONES } from './message-table.js';
import { ScheduleButtons } from './scheduled-page.js';
import { Timeline } from './timeline.js';

const OFFERED_REPLAYS = 5;

/** @param {{ id: string }} props */
export function MessagePage({ id }) {
  // A link may name a message as `key:…`, which a proxy would decode in a path.
  const ref = new URLSearchParams(`ref=${id}`).get('ref') ?? '';
  /** @type {import('../core/load.js').Loading<Api.Trace>} */
  const loading = useLoad((signal) => get('messages/-', { query: { ref }, signal }), id, LIVE);
  if (refusedWith(loading.error, 400, 404)) {
    return html`
      <${Empty} icon="search" title=${t('message.missing')} text=${t('search.nothingText')}>
        <a class="button" href=${href('messages')}>${t('messages.title')}</a>
      <//>
    `;
  }
  return whenLoaded(
    loading,
    (message) => html`
      <${Heading} title=${message.topic} back=${[href('messages'), t('messages.title')]}>
        ${!message.erased && html`<${EraseButton} id=${message.id} />`}<//
      >
      <${Verdict} message=${message} />
      <div class="columns">
        <${Card} title=${t('timeline.title')} padded><${Timeline} message=${message} /><//>
        <div class="stack">
          <${Content} message=${message} />
          <${Details} message=${message} />
        </div>
      </div>
    `,
  );
}

/**
 * Where the message is, in one sentence.
 *
 * @param {{ message: Api.Trace }} props
 */
function Verdict({ message }) {
  const fate = fateOf(message);
  const tone = STATE_TONES[fate];
  const alike = message.deliveries.filter(({ state }) => state === fate);
  const arrived = message.deliveries.filter(({ state }) => STATE_TONES[state] === 'good').length;
  const total = message.deliveries.length;
  const who = alike.length === 1 ? (alike[0]?.subscription ?? '') : t('verdict.several', { count: alike.length });
  const icon = { good: 'check', info: 'clock', quiet: 'close', warn: 'alert', bad: 'alert' }[tone];
  const action = html`
    <div class="row">
      ${fate === 'scheduled' && html`<${ScheduleButtons} message=${message} />`}
      ${fate === 'unrouted' && html`<${Rescue} message=${message} />`}
    </div>
  `;
  return html`
    <${Notice} tone=${tone} icon=${icon} action=${action}>
      <strong>${t(`verdict.${fate}`, { who })}</strong>
      ${' '}
      ${
        fate === 'scheduled' &&
        html`
          ${t('column.due')}${' '}
          <${Relative} at=${message.deliverAt} />
        `
      }
      ${fate === 'unrouted' && t('verdict.unroutedText')}
      ${arrived > 0 && alike.length < total && t('verdict.arrived', { arrived, total })}
    <//>
  `;
}

/**
 * The way to get an unrouted message delivered: a subscription, and then a replay to it.
 *
 * @param {{ message: Api.Trace }} props
 */
function Rescue({ message: { id, topic, tenant } }) {
  /** @type {import('../core/load.js').Loading<{ subscriptions: string[] }>} */
  const { data } = useLoad(
    (signal) => get('routes', { query: { topic, tenant, withHeaders: 'any' }, signal }),
    id,
    SLOW,
  );
  return html`
    ${data?.subscriptions
      .slice(0, OFFERED_REPLAYS)
      .map(
        (name) => html`
          <${BulkButton} key=${name} name=${name} action="replay" kind="primary" selection=${{ ids: [id] }}
            >${t('replay.to', { name })}<//
          >
        `,
      )}
    <${NewSubscriptionButton} kind="small" topic=${topic} />
  `;
}

/** @param {{ message: Api.Trace }} props */
function Content({ message }) {
  const { seesBodies } = useIdentity();
  if (seesBodies && !message.erased) return html`<${BodyCard} message=${message} />`;
  return html`<${Notice} tone="quiet" icon="key">${t(message.erased ? 'body.erased' : 'body.withheld')}<//>`;
}

/** @param {{ message: Api.Trace }} props */
function Details({ message }) {
  /** @param {'tenant' | 'orderKey' | 'idempotencyKey'} field */
  const searchable = (field) => [
    t(`message.${field}`),
    message[field] && html`<a href=${href('messages', { [field]: message[field] })}>${message[field]}</a>`,
  ];
  const pairs = [
    [t('message.id'), html`<${Copyable} inline text=${message.id} />`],
    [t('message.published'), html`<${Exact} at=${message.publishedAt} />`],
    [t('message.publisher'), message.publishedBy],
    searchable('idempotencyKey'),
    searchable('tenant'),
    searchable('orderKey'),
    [t('settings.ttl'), message.ttl],
    [t('message.contentType'), message.contentType],
  ];
  const headers = Object.entries(message.headers);
  return html`
    <${Card} title=${t('message.details')} padded><${Facts} pairs=${pairs} /><//>
    ${
      headers.length > 0 &&
      html`
        <${Card} title=${t('message.headers')} padded>
          <${Facts} pairs=${headers.map(([name, value]) => [name, html`<code>${value}</code>`])} />
        <//>
      `
    }
  `;
}
