import { html, useState } from '../libraries.js';
import { change } from '../core/api.js';
import { sampleTopic } from '../core/curl.js';
import { FieldError } from '../core/refusals.js';
import { go } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { isJson } from '../text/pretty-json.js';
import { t } from '../text/translate.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { Field, Fold } from '../ui/fields.js';
import { asHeaders, asText } from '../ui/form-values.js';
import { toast } from '../ui/toast.js';

export function PublishButton() {
  if (!useIdentity().mayPublish) return null;
  return html`
    <${DialogButton} icon="send" label=${t('action.publish')} dialog=${html`<${PublishDialog} />`}>
      <span class="wide-only">${t('action.publish')}</span>
    <//>
  `;
}

/** @param {{ only?: Api.Subscription }} props the subscription that alone gets it, for a test message */
export function PublishDialog({ only }) {
  const { owner, permissions } = useIdentity();
  const pattern = only?.topics[0] ?? (owner ? undefined : permissions.publish[0]);
  const tenants = owner ? undefined : permissions.tenants?.map((tenant) => [tenant, tenant]);

  // The same key goes with each try, so that publishing again after a lost reply stores one message.
  const [ownKey] = useState(() => `console-${crypto.getRandomValues(new BigUint64Array(1)).join()}`);

  /** @param {Values} values */
  async function publish(values) {
    const envelope = envelopeFrom(values);
    /** @type {Api.Published} */
    const { id, duplicate } = await change('POST', only ? `subscriptions/${only.name}/test` : 'messages', {
      body: { ...envelope, idempotencyKey: envelope.idempotencyKey ?? ownKey },
    });
    const repeat = envelope.idempotencyKey ? 'publish.duplicate' : 'publish.repeated';
    toast(t(duplicate ? repeat : 'publish.done'), duplicate ? 'warn' : 'good');
    go(`messages/${id}`);
  }
  return html`
    <${FormDialog}
      wide
      title=${t(only ? 'publish.test' : 'publish.title')}
      action=${t(only ? 'action.send' : 'action.publish')}
      onSubmit=${publish}
    >
      ${only && html`<p class="muted">${t('publish.testText', { name: only.name })}</p>`}
      <div class="fields">
        <${Field}
          name="topic"
          required
          label=${t('message.topic')}
          value=${pattern && sampleTopic(pattern)}
          placeholder="order.add"
        />
        <${Field} name="contentType" label=${t('message.contentType')} value="application/json" />
      </div>
      <${Field}
        name="body"
        rows=${7}
        label=${t('message.body')}
        value=${only ? '{"test": true}' : ''}
        placeholder='{"orderId": 42}'
      />
      <${Fold} title=${t('publish.options')}>
        <div class="fields">
          <${Field} name="tenant" label=${t('message.tenant')} value=${only?.filter?.tenant} options=${tenants} />
          <${Field} name="orderKey" label=${t('message.orderKey')} />
          ${
            !only &&
            html`
              <${Field} name="idempotencyKey" label=${t('message.idempotencyKey')} />
              <${Field} name="delay" label=${t('message.delay')} hint=${t('form.durationHint')} />
              <${Field} name="ttl" label=${t('settings.ttl')} placeholder=${t('form.noLimit')} />
            `
          }
        </div>
        <${Field} name="headers" rows=${2} label=${t('message.headers')} hint=${t('form.headersHint')} />
      <//>
    <//>
  `;
}

/** @param {Values} values */
function envelopeFrom({ topic, contentType = '', body = '', tenant, orderKey, idempotencyKey, delay, ttl, headers }) {
  if (/[/+]json\s*(;|$)/i.test(contentType) && !isJson(body)) throw new FieldError('body', t('error.notJson'));
  return {
    topic: asText(topic),
    // As text, not as data: parsing it here would round its long numbers.
    body,
    contentType: asText(contentType),
    tenant: asText(tenant),
    orderKey: asText(orderKey),
    idempotencyKey: asText(idempotencyKey),
    delay: asText(delay),
    ttl: asText(ttl),
    headers: asHeaders(headers),
  };
}
