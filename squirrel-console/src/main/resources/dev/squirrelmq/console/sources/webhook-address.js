import { html } from '../libraries.js';
import { change } from '../core/api.js';
import { nodeUrl } from '../core/curl.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Badge, Notice } from '../ui/content.js';
import { Copyable } from '../ui/copyable.js';
import { closeDialog, Dialog } from '../ui/dialog.js';
import { RotateDialog } from '../ui/rotate-dialog.js';
import { Relative } from '../ui/time.js';

/** @param {Api.Source} source */
export const hasSecretPath = (source) => source.type === 'webhook' && source.verify.scheme === 'path';

/** @param {string} [path] */
const address = (path = '') => nodeUrl + path.slice(1);

/**
 * Where the sender posts, and why the latest refused request was refused.
 *
 * @param {{ source: Api.WebhookSource }} props
 */
export function WebhookSummary({ source: { path, lastRefusal } }) {
  return html`
    <div class="stack">
      ${path ? html`<${Copyable} inline text=${address(path)} />` : html`<span class="muted">${t('webhook.hidden')}</span>`}
      ${
        lastRefusal &&
        html`
          <small>
            <${Badge} tone="warn">${t('webhook.lastRefusal')}<//> <${Relative} at=${lastRefusal.at} />
            ${` · ${lastRefusal.status} · ${lastRefusal.detail}`}
          </small>
        `
      }
    </div>
  `;
}

/** @param {{ source: Api.WebhookSource }} props */
export function AddressDialog({ source }) {
  return html`
    <${Dialog} wide title=${t('webhook.ready', { name: source.name })}>
      <div class="dialog-body">
        ${hasSecretPath(source) && html`<${Notice} tone="warn" icon="key">${t('webhook.shownOnce')}<//>`}
        <${Copyable} label=${t('webhook.address')} text=${address(source.path)} />
        <p class="muted">${t('webhook.addressHint')}</p>
      </div>
      <footer><${Button} kind="primary" onClick=${closeDialog}>${t('action.done')}<//></footer>
    <//>
  `;
}

/** @param {{ name: string }} props */
export function RotatePathDialog({ name }) {
  /** @param {object} body */
  async function rotate(body) {
    const source = await change('POST', `sources/${name}/rotate`, { body });
    return html`<${AddressDialog} source=${source} />`;
  }
  return html`
    <${RotateDialog}
      path="sources/${name}"
      title=${t('webhook.rotate', { name })}
      grace="1h"
      hint=${t('webhook.graceHint')}
      onRotate=${rotate}
    />
  `;
}
