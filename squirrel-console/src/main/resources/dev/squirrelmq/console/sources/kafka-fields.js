import { html } from '../libraries.js';
import { t } from '../text/translate.js';
import { Badge, Chips } from '../ui/content.js';
import { Field } from '../ui/fields.js';
import { asPatterns, asText } from '../ui/form-values.js';
import { Relative } from '../ui/time.js';

/** @param {{ source?: Api.KafkaSource }} props */
export function KafkaFields({ source }) {
  const starts = [
    ['now', t('kafka.now')],
    ['earliest', t('kafka.earliest')],
  ];
  return html`
    <${Field}
      name="topics"
      required
      rows=${3}
      label=${t('kafka.topics')}
      hint=${t('kafka.topicsHint')}
      value=${source?.topics.join('\n')}
    />
    <div class="fields">
      <${Field} name="from" label=${t('kafka.from')} value=${source?.from} options=${starts} />
      <${Field}
        name="topic"
        label=${t('kafka.messageTopic')}
        placeholder=${t('kafka.recordsTopic')}
        value=${source?.topic}
      />
    </div>
  `;
}

/** @param {Values} values */
export function kafkaFrom({ topics, from, topic }) {
  return { topics: asPatterns(topics), from, topic: asText(topic) };
}

/** @param {{ source: Api.KafkaSource }} props */
export function KafkaSummary({ source: { topics, lastRefusal } }) {
  return html`
    <div class="stack">
      <${Chips} items=${topics} most=${5} />
      ${
        lastRefusal &&
        html`
          <small>
            <${Badge} tone="warn">${t('kafka.lastTrouble')}<//> <${Relative} at=${lastRefusal.at} />
            ${` · ${lastRefusal.detail}`}
          </small>
        `
      }
    </div>
  `;
}
