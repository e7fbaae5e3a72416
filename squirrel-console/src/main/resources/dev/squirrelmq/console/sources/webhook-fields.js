import { html, useState } from '../libraries.js';
import { t } from '../text/translate.js';
import { Choice, Field, Fold } from '../ui/fields.js';
import { asNumber, asText } from '../ui/form-values.js';

/** @type {Api.Verification['scheme'][]} */
const SCHEMES = ['path', 'github', 'stripe', 'standard-webhooks', 'hmac'];

/** @param {string[]} values */
const plainOptions = (values) => values.map((value) => [value, value]);

/** @param {{ source?: Api.WebhookSource }} props */
export function WebhookFields({ source }) {
  const { verify, reply } = source ?? {};
  const [scheme, setScheme] = useState(verify?.scheme ?? 'path');
  return html`
    <${Field} name="topic" required label=${t('source.topic')} value=${source?.topic} placeholder="github" />
    <${Choice}
      name="scheme"
      label=${t('webhook.scheme')}
      hint=${t(scheme === 'path' ? 'webhook.pathHint' : 'webhook.signedHint')}
      value=${scheme}
      onChange=${setScheme}
      options=${SCHEMES.map((each) => [each, t(`webhook.${each}`)])}
    />
    ${
      scheme !== 'path' &&
      html`
        <${Field}
          name="secret"
          required
          type="password"
          autocomplete="new-password"
          label=${t('webhook.secret')}
          hint=${verify?.secret && t('credentials.kept')}
          value=${verify?.secret}
        />
      `
    }
    ${scheme === 'hmac' && html`<${HmacFields} verify=${verify} />`}
    <${Fold} title=${t('webhook.options')}>
      <${Field}
        name="topicFrom"
        rows=${1}
        label=${t('webhook.topicFrom')}
        hint=${t('webhook.topicFromHint')}
        value=${source?.topicFrom}
        placeholder="'github.' + headers['x-github-event']"
      />
      <${Field}
        name="idempotencyKeyFrom"
        rows=${1}
        label=${t('webhook.idempotencyKeyFrom')}
        hint=${t('webhook.idempotencyKeyFromHint')}
        value=${source?.idempotencyKeyFrom}
        placeholder="headers['x-github-delivery']"
      />
      <div class="fields">
        <${Field}
          name="rate"
          type="number"
          label=${t('webhook.rate')}
          value=${source?.ratePerSecond}
          placeholder="1000"
        />
        <${Field} name="status" type="number" label=${t('webhook.status')} value=${reply?.status} placeholder="200" />
      </div>
      <${Field}
        name="contentType"
        label=${t('webhook.contentType')}
        value=${reply?.contentType}
        placeholder="text/plain"
      />
      <${Field} name="body" rows=${2} label=${t('webhook.body')} value=${reply?.body} />
    <//>
  `;
}

/** @param {{ verify?: Api.Verification }} props */
function HmacFields({ verify }) {
  return html`
    <div class="fields">
      <${Field} name="header" required label=${t('webhook.header')} value=${verify?.header} placeholder="X-Signature" />
      <${Field} name="prefix" label=${t('webhook.prefix')} value=${verify?.prefix} />
      <${Field}
        name="algorithm"
        label=${t('webhook.algorithm')}
        value=${verify?.algorithm}
        options=${plainOptions(['sha256', 'sha1', 'sha512'])}
      />
      <${Field}
        name="encoding"
        label=${t('webhook.encoding')}
        value=${verify?.encoding}
        options=${plainOptions(['hex', 'base64'])}
      />
    </div>
  `;
}

/** @param {Values} values */
export function webhookFrom(values) {
  const { scheme, secret, header, prefix, algorithm, encoding, status, contentType, body } = values;
  return {
    topic: asText(values.topic),
    // A prefix may end in a space, as in "HMAC ", so it is not trimmed.
    verify: { scheme, secret: asText(secret), header: asText(header), prefix, algorithm, encoding },
    topicFrom: asText(values.topicFrom),
    idempotencyKeyFrom: asText(values.idempotencyKeyFrom),
    ratePerSecond: asNumber(values.rate),
    reply: { status: asNumber(status), contentType: asText(contentType), body },
  };
}
