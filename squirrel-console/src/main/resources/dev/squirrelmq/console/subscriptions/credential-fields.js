import { html, useState } from '../libraries.js';
import { t } from '../text/translate.js';
import { Choice, Field, Fold } from '../ui/fields.js';
import { asText } from '../ui/form-values.js';

/** @type {('none' | Api.TargetAuth['type'])[]} */
const AUTH_TYPES = ['none', 'oauth2', 'basic'];

/**
 * A push target's `auth` and `tls`.
 *
 * @param {{ target?: Api.HttpTarget }} props
 */
export function CredentialFields({ target }) {
  const { auth, tls } = target ?? {};
  const [type, setType] = useState(auth?.type ?? 'none');
  return html`
    <${Fold} title=${t('credentials.title')}>
      <${Choice}
        name="authType"
        label=${t('credentials.auth')}
        value=${type}
        onChange=${setType}
        options=${AUTH_TYPES.map((each) => [each, t(`credentials.${each}`)])}
      />
      ${type === 'oauth2' && html`<${OAuth2Fields} auth=${auth?.type === 'oauth2' ? auth : undefined} />`}
      ${type === 'basic' && html`<${BasicFields} auth=${auth?.type === 'basic' ? auth : undefined} />`}
      <${Field} name="ca" rows=${2} label=${t('credentials.ca')} value=${tls?.ca} hint=${t('credentials.caHint')} />
      <${Field}
        name="cert"
        rows=${2}
        label=${t('credentials.cert')}
        value=${tls?.cert}
        hint=${t('credentials.certHint')}
      />
      <${Field} name="key" rows=${2} label=${t('credentials.key')} value=${tls?.key} hint=${t('credentials.keyHint')} />
    <//>
  `;
}

/** @param {{ auth?: Api.OAuth2 }} props */
function OAuth2Fields({ auth }) {
  return html`
    <div class="fields">
      <${Field} name="tokenUrl" label=${t('credentials.tokenUrl')} value=${auth?.tokenUrl} />
      <${Field} name="scope" label=${t('credentials.scope')} value=${auth?.scope} />
      <${Field} name="clientId" label=${t('credentials.clientId')} value=${auth?.clientId} />
      <${SecretField} name="clientSecret" label=${t('credentials.clientSecret')} value=${auth?.clientSecret} />
    </div>
  `;
}

/** @param {{ auth?: Api.BasicAuth }} props */
function BasicFields({ auth }) {
  return html`
    <div class="fields">
      <${Field} name="username" label=${t('credentials.username')} value=${auth?.username} />
      <${SecretField} name="password" label=${t('credentials.password')} value=${auth?.password} />
    </div>
  `;
}

/**
 * With "new-password", a browser does not fill in what it has saved for the console itself.
 *
 * @param {{ name: string, label: string, value?: string }} props
 */
function SecretField(props) {
  return html`
    <${Field} ...${props} type="password" autocomplete="new-password" hint=${props.value && t('credentials.kept')} />
  `;
}

/** @param {Values} values */
export function credentialsFrom(values) {
  // PEM text is not trimmed, so that an untouched target stays exactly as it is.
  const [ca, cert, key] = [values.ca, values.cert, values.key].map((pem) => asText(pem) && pem);
  return { auth: authFrom(values), tls: ca || cert || key ? { ca, cert, key } : undefined };
}

/** @param {Values} values */
function authFrom({ authType: type, tokenUrl, clientId, clientSecret, scope, username, password }) {
  if (type === 'basic') return { type, username: asText(username), password };
  if (type !== 'oauth2') return undefined;
  return { type, tokenUrl: asText(tokenUrl), clientId: asText(clientId), clientSecret, scope: asText(scope) };
}
