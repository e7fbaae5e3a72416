import { html, useState } from '../libraries.js';
import { save } from '../core/api.js';
import { useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { Notice } from '../ui/content.js';
import { FormDialog } from '../ui/dialog.js';
import { Choice, Field, Fold, NameField } from '../ui/fields.js';
import { asHeaders, asList, asText, headerLines } from '../ui/form-values.js';
import { toast } from '../ui/toast.js';
import { KafkaFields, kafkaFrom } from './kafka-fields.js';
import { ScheduleFields, scheduleFrom } from './schedule-fields.js';
import { AddressDialog } from './webhook-address.js';
import { WebhookFields, webhookFrom } from './webhook-fields.js';

/** @type {Api.Source['type'][]} */
const TYPES = ['webhook', 'schedule', 'amqp', 'kafka'];

/** How the empty binding key is written, since a blank line would not be seen. */
const EMPTY_KEY = '""';

/** @param {{ edited?: Api.Source }} props */
export function SourceDialog({ edited }) {
  const { hasBroker, hasKafka } = useIdentity();
  const [type, setType] = useState(edited?.type ?? (hasBroker ? 'amqp' : 'webhook'));
  const needsBroker = (type === 'amqp' && !hasBroker) || (type === 'kafka' && !hasKafka);

  /** @param {Values} values */
  async function submit(values) {
    const name = edited?.name ?? asText(values.name) ?? '';
    const settings = {
      type,
      tenant: asText(values.tenant),
      headers: asHeaders(values.headers, edited?.headers),
      ...{ amqp: amqpFrom, kafka: kafkaFrom, schedule: scheduleFrom, webhook: webhookFrom }[type](values, edited),
    };
    /** @type {Api.Source} */
    const saved = await save('sources', name, settings, edited);
    const before = edited?.type === 'webhook' ? edited.path : undefined;
    if (saved.type === 'webhook' && saved.path && saved.path !== before) {
      return html`<${AddressDialog} source=${saved} />`;
    }
    toast(t('form.saved', { name }));
    return null;
  }
  return html`
    <${FormDialog}
      wide
      title=${edited ? t('form.edit', { name: edited.name }) : t('source.new')}
      action=${t(edited ? 'action.save' : 'action.create')}
      disabled=${needsBroker}
      onSubmit=${submit}
    >
      ${!edited && html`<${NameField} placeholder="payments" />`}
      <${Choice}
        name="type"
        label=${t('source.type')}
        hint=${t(`source.${type}Hint`)}
        value=${type}
        onChange=${setType}
        options=${TYPES.map((each) => [each, t(`source.${each}`)])}
      />
      ${needsBroker && html`<${Notice} tone="warn">${t(type === 'kafka' ? 'kafka.missing' : 'source.noBroker')}<//>`}
      ${type === 'amqp' && html`<${AmqpFields} source=${edited?.type === 'amqp' ? edited : undefined} />`}
      ${type === 'kafka' && html`<${KafkaFields} source=${edited?.type === 'kafka' ? edited : undefined} />`}
      ${type === 'schedule' && html`<${ScheduleFields} source=${edited?.type === 'schedule' ? edited : undefined} />`}
      ${type === 'webhook' && html`<${WebhookFields} source=${edited?.type === 'webhook' ? edited : undefined} />`}
      <${Fold} title=${t('source.labels')}>
        <${Field} name="tenant" label=${t('source.tenant')} value=${edited?.tenant} />
        <${Field}
          name="headers"
          rows=${2}
          label=${t('source.headers')}
          hint=${t('source.headersHint')}
          value=${headerLines(edited?.headers)}
        />
      <//>
    <//>
  `;
}

/** @param {{ source?: Api.AmqpSource }} props */
function AmqpFields({ source }) {
  return html`
    <${Field} name="exchange" required label=${t('source.exchange')} value=${source?.exchange} />
    <${Field}
      name="keys"
      required
      rows=${3}
      label=${t('source.keys')}
      hint=${t('source.keysHint')}
      value=${source?.keys.map((key) => key || EMPTY_KEY).join('\n')}
    />
    <${Field} name="topic" label=${t('source.fallbackTopic')} hint=${t('source.topicHint')} value=${source?.topic} />
  `;
}

/**
 * @param {Values} values
 * @param {Api.Source} [edited]
 */
function amqpFrom({ exchange, keys, topic }, edited) {
  return {
    exchange: asText(exchange),
    keys: asList(keys, edited?.type === 'amqp' ? edited.keys : []).map((key) => (key === EMPTY_KEY ? '' : key)),
    topic: asText(topic),
  };
}
