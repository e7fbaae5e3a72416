import { html } from '../libraries.js';
import { t } from '../text/translate.js';
import { Icon } from '../ui/icon.js';

const ICONS = /** @type {const} */ ({ http: 'globe', pull: 'download', amqp: 'queue', kafka: 'queue' });

/**
 * A target in a few words. A URL's user and query are left out, since they often hold a secret.
 *
 * @param {Api.Target} target
 */
export function targetText(target) {
  if (target.type === 'http') return target.url.replace(/^https?:\/\/([^/@]*@)?|[?#].*/gi, '');
  if (target.type === 'pull') return t('target.pulled');
  if (target.type === 'kafka') return t('kafka.topicNamed', { name: target.topic });
  return target.queue
    ? t('target.queueNamed', { name: target.queue })
    : t('target.exchangeNamed', { name: target.exchange ?? '' });
}

/** @param {{ target: Api.Target }} props */
export function Target({ target }) {
  const text = targetText(target);
  return html`
    <span class="target" title=${text}>
      <${Icon} name=${ICONS[target.type]} />
      <span>${text}</span>
    </span>
  `;
}

/**
 * The subscriptions that hold a text in their name, patterns, target, owner or description.
 *
 * @param {import('./live.js').Live[]} subscriptions
 * @param {string} text
 */
export function mentioning(subscriptions, text) {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return subscriptions;
  return subscriptions.filter(({ name, topics, target, owner, description }) =>
    [name, ...topics, targetText(target), owner, description].some((part) => part?.toLowerCase().includes(wanted)),
  );
}
