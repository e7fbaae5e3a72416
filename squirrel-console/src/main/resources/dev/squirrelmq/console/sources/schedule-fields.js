import { html, useState } from '../libraries.js';
import { parseExactly } from '../core/exact-json.js';
import { t } from '../text/translate.js';
import { Choice, Field } from '../ui/fields.js';
import { asText } from '../ui/form-values.js';

/** @type {Api.ScheduleSource['missed'][]} */
const MISSED = ['one', 'all', 'none'];

/** @type {('data' | 'body')[]} */
const BODY_FIELDS = ['data', 'body'];

/** @param {{ source?: Api.ScheduleSource }} props */
export function ScheduleFields({ source }) {
  const [missed, setMissed] = useState(source?.missed ?? 'one');
  const [bodyField, setBodyField] = useState(source?.body === undefined ? 'data' : 'body');
  return html`
    <${Field}
      name="cron"
      required
      label=${t('cron.expression')}
      hint=${t('cron.expressionHint')}
      value=${source?.cron}
      placeholder="0 2 * * *"
    />
    <${Field}
      name="zone"
      required
      label=${t('cron.zone')}
      value=${source?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone}
      placeholder="Asia/Shanghai"
    />
    <${Field} name="topic" required label=${t('source.topic')} value=${source?.topic} placeholder="billing.reconcile" />
    <${Choice}
      name="bodyField"
      label=${t('cron.format')}
      value=${bodyField}
      onChange=${setBodyField}
      options=${BODY_FIELDS.map((each) => [each, t(`cron.${each}`)])}
    />
    <${Field}
      name="content"
      rows=${3}
      label=${t('cron.content')}
      value=${source?.body ?? JSON.stringify(source?.data)}
      placeholder=${bodyField === 'data' ? '{}' : ''}
    />
    <${Choice}
      name="missed"
      label=${t('cron.missed')}
      value=${missed}
      onChange=${setMissed}
      options=${MISSED.map((each) => [each, t(`cron.${each}`)])}
    />
  `;
}

/** @param {Values} values */
export function scheduleFrom({ cron, zone, topic, missed, bodyField, content }) {
  const body = bodyField === 'body' ? { body: content } : { data: asJson(content) };
  return { cron: asText(cron), zone: asText(zone), topic: asText(topic), missed, ...body };
}

/** @param {string} [typed] */
function asJson(typed) {
  const text = asText(typed);
  try {
    return text === undefined ? undefined : parseExactly(text);
  } catch {
    throw new Error(t('cron.notJson'));
  }
}
