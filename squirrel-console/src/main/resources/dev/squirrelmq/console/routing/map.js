import { html } from '../libraries.js';
import { href } from '../core/route.js';
import { sampleTopic } from '../core/curl.js';
import { STATUS_TONES, StatusBadge, statusOf } from '../subscriptions/status.js';
import { Target } from '../subscriptions/target.js';
import { rate, rateFigure } from '../text/format.js';
import { t } from '../text/translate.js';
import { Chips, Shortened } from '../ui/content.js';
import { filterText } from './conditions.js';
import { arrange } from './layout.js';

/** @typedef {ReturnType<typeof arrange>['rows'][number]} Row */

/**
 * Topics, subscriptions and targets in three columns, with the way of one topic lit.
 *
 * @param {object} props
 * @param {import('../subscriptions/live.js').Live[]} props.subscriptions
 * @param {string} props.topic
 * @param {Set<string>} [props.receivers] of that topic, once the node has named them
 * @param {(topic: string) => void} props.onPick
 */
export function RoutingMap({ subscriptions, topic, receivers, onPick }) {
  const { rows, patterns, height } = arrange(subscriptions, topic);
  /** @param {Row} row */
  const receives = (row) => Boolean(receivers?.has(row.subscription.name));
  /** @param {boolean} lit */
  const light = (lit) => (receivers ? (lit ? 'lit' : 'dim') : '');
  /**
   * @param {string} pattern
   * @param {Row} row
   */
  const carries = (pattern, row) => receives(row) && row.hits.includes(pattern);

  return html`
    <div class="map">
      <div class="map-heads" aria-hidden="true">
        <span>${t('column.topics')}</span>
        <span>${t('subscriptions.title')}</span>
        <span>${t('routing.targets')}</span>
      </div>
      <div class="map-patterns" style=${{ height }}>
        ${patterns.map(
          ({ pattern, users, y }) => html`
            <button
              key=${pattern}
              style=${{ top: y }}
              title=${pattern}
              class=${light(users.some((row) => carries(pattern, row)))}
              onClick=${() => onPick(sampleTopic(pattern))}
            >
              <${Shortened} text=${pattern} kept=${12} />
            </button>
          `,
        )}
      </div>
      <svg class="map-links" viewBox="0 0 100 ${height}" height=${height} preserveAspectRatio="none" aria-hidden="true">
        ${patterns.flatMap(({ pattern, users, y }) =>
          users.map(
            (row) => html`<path class=${light(carries(pattern, row))} d="M0 ${y}C50 ${y} 50 ${row.y} 100 ${row.y}" />`,
          ),
        )}
      </svg>
      <ul class="map-rows">
        ${rows.map((row) => subscriptionRow(row, light(receives(row))))}
      </ul>
    </div>
  `;
}

/**
 * @param {Row} row
 * @param {string} light
 */
function subscriptionRow({ subscription, drawn, leftOut }, light) {
  const { name, target, stats, rates } = subscription;
  const status = statusOf(subscription);
  const stopped = status === 'paused' || status === 'backing-off';
  const filter = filterText(subscription);
  const facts = [
    t('routing.in', { rate: rateFigure(rates.routed) }),
    stats.pending > 0 && t('routing.pending', { count: stats.pending }),
    stats.dead > 0 && t('routing.dead', { count: stats.dead }),
    leftOut > 0 && t('routing.morePatterns', { count: leftOut }),
  ];
  return html`
    <li key=${name} class="${light} ${STATUS_TONES[status]}">
      <div class="map-inputs"><${Chips} items=${drawn} /></div>
      <a class="map-node" href=${href(`subscriptions/${name}`)}>
        <span class="line">
          <strong class="clipped">${name}</strong>
          <${StatusBadge} subscription=${subscription} />
        </span>
        <small class="clipped">${facts.filter(Boolean).join(' · ')}</small>
        ${filter && html`<small class="clipped map-filter" title=${filter}>${filter}</small>`}
      </a>
      <div class="map-flow ${stopped ? 'stopped' : rates.delivered ? 'moving' : ''}">
        <small>${rate(rates.delivered)}</small>
      </div>
      <div class="map-target"><${Target} target=${target} /></div>
    </li>
  `;
}
