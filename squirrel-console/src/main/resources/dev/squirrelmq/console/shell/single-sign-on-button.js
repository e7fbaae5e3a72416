import { html } from '../libraries.js';
import { cell } from '../core/cell.js';
import { useLoad } from '../core/load.js';
import { begin, consoleUrl } from '../core/single-sign-on.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/content.js';

/** Why the last sign-in at the provider failed. */
export const signOnFailure = cell('');

export function SingleSignOnButton() {
  const { data: home } = useLoad(consoleUrl, 'provider');
  const failure = signOnFailure.use();
  if (!home) return null;

  function signOn() {
    signOnFailure.set('');
    return begin().catch((/** @type {Error} */ error) => signOnFailure.set(error.message));
  }
  // A tab keeps its half of the sign-in for one origin, so it must begin where the provider sends it back to.
  return html`
    ${
      new URL(home).origin === location.origin
        ? html`<${Button} kind="primary" onClick=${signOn}>${t('signIn.sso')}<//>`
        : html`<a class="button primary" href=${home + location.hash}>${t('signIn.sso')}</a>`
    }
    ${failure && html`<${Notice} tone="bad">${failure}<//>`}
  `;
}
