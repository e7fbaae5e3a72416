import { html, useState } from '../libraries.js';
import { change, isOutage, save } from '../core/api.js';
import { firstCall, nodeUrl } from '../core/curl.js';
import { renewToken, useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/content.js';
import { Copyable } from '../ui/copyable.js';
import { closeDialog, Dialog, FormDialog } from '../ui/dialog.js';
import { ExpressionFields } from '../ui/expression-fields.js';
import { Check, Choice, Field, Fold, NameField } from '../ui/fields.js';
import { asList, asNumber, asPatterns, asText, typedIn } from '../ui/form-values.js';
import { RotateDialog } from '../ui/rotate-dialog.js';
import { toast } from '../ui/toast.js';

/** Makes a key and, if the partner has an endpoint, a subscription of theirs that pushes to it. */
export function OnboardDialog() {
  const [subscribes, setSubscribes] = useState(false);
  /** @param {Values} values */
  async function onboard(values) {
    /** @type {Api.Key} */
    const key = await save('keys', asText(values.name) ?? '', permissionsFrom(values));
    const url = asText(values.url);
    if (!url) return html`<${TokenDialog} issued=${key} />`;
    const settings = { topics: key.subscribe, target: { type: 'http', url }, owner: key.name };
    try {
      /** @type {Api.Subscription} */
      const { secret } = await save('subscriptions', key.name, settings);
      return html`<${TokenDialog} issued=${key} secret=${secret} />`;
    } catch (error) {
      // Nobody has seen the token yet, so the key can be taken back while the user corrects the form.
      const undone =
        !isOutage(error) &&
        (await change('DELETE', `keys/${key.name}`).then(
          () => true,
          () => false,
        ));
      if (undone) throw error;
      return html`<${TokenDialog} issued=${key} problem=${/** @type {Error} */ (error).message} />`;
    }
  }
  return html`
    <${FormDialog}
      wide
      title=${t('onboard.title')}
      action=${t('onboard.submit')}
      onSubmit=${onboard}
      onChange=${(/** @type {Values} */ values) => setSubscribes(values.role === 'client' && asPatterns(values.subscribe).length > 0)}
    >
      <${NameField} placeholder="acme" />
      <${PermissionFields} />
      ${
        subscribes &&
        html`
          <${Field}
            name="url"
            label=${t('onboard.url')}
            hint=${t('onboard.urlHint')}
            placeholder="https://partner.example/hook"
          />
        `
      }
    <//>
  `;
}

/** @param {{ edited: Api.Key }} props */
export function EditKeyDialog({ edited }) {
  const { name } = edited;
  /** @param {Values} values */
  async function submit(values) {
    await save('keys', name, permissionsFrom(values, edited), edited);
    toast(t('form.saved', { name }));
  }
  return html`
    <${FormDialog} wide title=${t('form.edit', { name })} action=${t('action.save')} onSubmit=${submit}>
      <${PermissionFields} edited=${edited} />
    <//>
  `;
}

/** @param {{ name: string }} props */
export function RotateKeyDialog({ name }) {
  const me = useIdentity();
  /** @param {object} body */
  async function rotate(body) {
    /** @type {Promise<Api.Key>} */
    const rotation = change('POST', `keys/${name}/rotate`, { body });
    if (name === me.key) renewToken(rotation);
    return html`<${TokenDialog} issued=${await rotation} />`;
  }
  return html`
    <${RotateDialog}
      path="keys/${name}"
      title=${t('key.rotate', { name })}
      grace="1h"
      hint=${t('key.graceHint')}
      onRotate=${rotate}
    />
  `;
}

/** @param {{ issued: Api.Key, secret?: string, problem?: string }} props */
function TokenDialog({ issued, secret, problem }) {
  return html`
    <${Dialog} wide title=${t('key.ready', { name: issued.name })}>
      <div class="dialog-body">
        <${Notice} tone="warn" icon="key">${t('key.shownOnce')}<//>
        <${Copyable} label=${t('key.token')} text=${issued.token} />
        <${Copyable} label=${t('key.firstCall')} text=${firstCall(issued, { token: issued.token })} />
        ${secret && html`<${Copyable} label=${t('secret.title')} text=${secret} />`}
        ${problem && html`<${Notice} tone="bad">${t('onboard.noSubscription', { problem })}<//>`}
        <p class="muted">${t('key.portal', { url: nodeUrl })}</p>
      </div>
      <footer><${Button} kind="primary" onClick=${closeDialog}>${t('action.done')}<//></footer>
    <//>
  `;
}

/** @param {{ edited?: Api.Key }} props */
function PermissionFields({ edited }) {
  const { admin } = useIdentity();
  const [role, setRole] = useState(edited?.role ?? 'client');
  const [pattern, setPattern] = useState(edited?.subscribe[0]);
  const roles = /** @type {const} */ (['client', 'viewer', 'owner']).map((each) => [each, t(`role.${each}`)]);
  return html`
    <${Choice}
      name="role"
      label=${t('role.label')}
      hint=${t(`role.${role}Hint`)}
      options=${roles}
      value=${role}
      onChange=${setRole}
    />
    <div class="fields">
      ${
        role === 'client' &&
        html`
          <${Field}
            name="publish"
            rows=${2}
            label=${t('key.publish')}
            hint=${t('key.publishHint')}
            value=${edited?.publish.join('\n')}
          />
          <${Field}
            name="subscribe"
            rows=${2}
            label=${t('key.subscribe')}
            hint=${t('key.subscribeHint')}
            value=${edited?.subscribe.join('\n')}
            onInput=${(/** @type {Event} */ event) => setPattern(asPatterns(typedIn(event))[0])}
          />
          <${Field}
            name="tenants"
            rows=${2}
            label=${t('key.tenants')}
            hint=${t('key.tenantsHint')}
            value=${edited?.tenants?.join('\n')}
          />
          <${Field}
            name="keepFor"
            label=${t('key.keepFor')}
            hint=${t('key.keepForHint')}
            value=${edited?.keepFor}
            placeholder="14d"
          />
        `
      }
      ${
        role !== 'viewer' &&
        html`<${Field}
          name="ratePerSecond"
          type="number"
          label=${t('key.ratePerSecond')}
          value=${edited?.ratePerSecond}
          placeholder=${t('form.noLimit')}
        />`
      }
    </div>
    ${role === 'viewer' && html`<${Check} name="bodies" label=${t('key.bodies')} checked=${edited?.bodies !== false} />`}
    ${
      role === 'client' &&
      html`
        <${Fold} title=${t('expression.title')} open=${Boolean(edited?.filter ?? edited?.transform)}>
          <p class="muted">${t('expression.onKey')}</p>
          <${ExpressionFields} edited=${edited} pattern=${pattern} />
        <//>
      `
    }
    ${
      role !== 'viewer' &&
      (admin || edited?.privateTargets) &&
      html` <${Check} name="privateTargets" label=${t('key.privateTargets')} checked=${edited?.privateTargets} /> `
    }
  `;
}

/**
 * @param {Values} values
 * @param {Api.Key} [edited]
 */
function permissionsFrom(values, edited) {
  const { role, publish, subscribe, tenants, ratePerSecond, privateTargets, keepFor, when, transform } = values;
  const named = asList(tenants, edited?.tenants);
  return {
    role,
    publish: asPatterns(publish, edited?.publish),
    subscribe: asPatterns(subscribe, edited?.subscribe),
    // An empty list allows no tenant. It looks like a blank field, and must not be widened to all by an edit.
    tenants: named.length || (role === 'client' && edited?.tenants?.length === 0) ? named : undefined,
    ratePerSecond: asNumber(ratePerSecond),
    privateTargets: Boolean(privateTargets),
    bodies: role === 'viewer' ? Boolean(values.bodies) : undefined,
    keepFor: asText(keepFor),
    filter: { when: asText(when) },
    transform: asText(transform),
  };
}
