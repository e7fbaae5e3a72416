import { html, useState } from '../libraries.js';
import { FieldError } from '../core/refusals.js';
import { useIdentity } from '../core/session.js';
import { isJson } from '../text/pretty-json.js';
import { t } from '../text/translate.js';
import { Check, Choice, Field, Fold } from '../ui/fields.js';
import { asHeaders, asNumber, asText, headerLines } from '../ui/form-values.js';
import { CredentialFields, credentialsFrom } from './credential-fields.js';

/** @param {{ edited?: Api.Subscription }} props */
export function TargetFields({ edited }) {
  const { owner, hasBroker, hasKafka } = useIdentity();
  const target = edited?.target;
  const [type, setType] = useState(target?.type ?? 'http');
  /** @type {Api.Target['type'][]} */
  const types = ['http', 'pull'];
  if ((owner && hasBroker) || target?.type === 'amqp') types.push('amqp');
  if ((owner && hasKafka) || target?.type === 'kafka') types.push('kafka');
  return html`
    <${Choice}
      name="type"
      label=${t('target.label')}
      hint=${t(`target.${type}Hint`)}
      value=${type}
      onChange=${setType}
      options=${types.map((each) => [each, t(`target.${each}`)])}
    />
    ${type === 'http' && html`<${HttpFields} target=${target?.type === 'http' ? target : undefined} />`}
    ${type === 'amqp' && html`<${AmqpFields} target=${target?.type === 'amqp' ? target : undefined} />`}
    ${type === 'kafka' && html`<${Field} name="kafkaTopic" required label=${t('kafka.topic')} value=${target?.type === 'kafka' ? target.topic : undefined} />`}
    ${
      type === 'pull' &&
      html`
        <${Field}
          name="expiresAfterIdle"
          label=${t('settings.expiresAfterIdle')}
          value=${edited?.expiresAfterIdle}
          placeholder=${t('form.never')}
          hint=${t('form.durationHint')}
        />
      `
    }
  `;
}

/** @param {{ target?: Api.HttpTarget }} props */
function HttpFields({ target }) {
  const formats = [
    ['raw', t('target.raw')],
    ['cloudevents', 'CloudEvents'],
  ];
  const successWhen = target?.successWhen;
  return html`
    <${Field}
      name="url"
      required
      label=${t('target.url')}
      value=${target?.url}
      placeholder="https://credit.example/hook"
    />
    <${Fold} title=${t('target.options')}>
      <${Field}
        name="headers"
        rows=${2}
        label=${t('target.headers')}
        value=${headerLines(target?.headers)}
        hint=${t('target.headersHint')}
      />
      <div class="fields">
        <${Field} name="timeout" label=${t('target.timeout')} value=${target?.timeout} placeholder="30s" />
        <${Field} name="format" label=${t('target.format')} value=${target?.format} options=${formats} />
        <${Field}
          name="pointer"
          label=${t('target.pointer')}
          value=${successWhen?.pointer}
          hint=${t('target.pointerHint')}
        />
        <${Field}
          name="oneOf"
          label=${t('target.oneOf')}
          hint=${t('target.oneOfHint')}
          value=${successWhen?.oneOf.map((value) => JSON.stringify(value)).join(', ')}
        />
        <${Field}
          name="batchMax"
          type="number"
          label=${t('target.batchMax')}
          hint=${t('target.batchMaxHint')}
          value=${target?.batch?.max}
        />
        <${Field} name="batchWait" label=${t('target.batchWait')} value=${target?.batch?.wait} placeholder="50ms" />
      </div>
    <//>
    <${CredentialFields} target=${target} />
  `;
}

/** @param {{ target?: Api.AmqpTarget }} props */
function AmqpFields({ target }) {
  return html`
    <div class="fields">
      <${Field} name="queue" label=${t('target.queue')} value=${target?.queue} />
      <${Field} name="exchange" label=${t('target.orExchange')} value=${target?.exchange} />
    </div>
    <${Check} name="receipts" label=${t('target.receipts')} checked=${target?.receipts} />
  `;
}

/** @param {Values} values */
export function targetFrom(values) {
  const { type, url, headers, timeout, format, pointer, oneOf, queue, exchange, receipts } = values;
  if (type === 'pull') return { type };
  if (type === 'kafka') return { type, topic: asText(values.kafkaTopic) };
  if (type === 'amqp') return { type, queue: asText(queue), exchange: asText(exchange), receipts: Boolean(receipts) };
  if (!isJson(`[${oneOf}]`)) throw new FieldError('oneOf', t('error.oneOf'));
  const successWhen =
    asText(pointer) || asText(oneOf) ? { pointer: pointer?.trim(), oneOf: JSON.parse(`[${oneOf}]`) } : undefined;
  const target = { type, url: asText(url), headers: asHeaders(headers), timeout: asText(timeout), format, successWhen };
  const max = asNumber(values.batchMax);
  const batch = max === undefined ? undefined : { max, wait: asText(values.batchWait) };
  return { ...target, batch, ...credentialsFrom(values) };
}
