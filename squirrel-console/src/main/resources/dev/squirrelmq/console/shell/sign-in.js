import { html, useState } from '../libraries.js';
import { get, refusedWith } from '../core/api.js';
import { signIn, tokenRefused } from '../core/session.js';
import { t } from '../text/translate.js';
import { Heading, Notice } from '../ui/content.js';
import { Check, Field } from '../ui/fields.js';
import { valuesOf } from '../ui/form-values.js';
import { Preferences } from './preferences.js';
import { SingleSignOnButton } from './single-sign-on-button.js';

export function SignIn() {
  const [error, setError] = useState(tokenRefused.get() ? t('signIn.ended') : '');

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const values = valuesOf(event);
    const token = (values.token ?? '').trim().replace(/^Bearer\s+/i, '');
    // No HTTP header could carry other characters.
    if (!/^[ -~]+$/.test(token)) return setError(t('signIn.refused'));
    try {
      await get('me', { token });
    } catch (failure) {
      // A good token that followed a link into another app is told so once it is inside.
      if (!refusedWith(failure, 403, 404)) {
        return setError(refusedWith(failure, 401) ? t('signIn.refused') : /** @type {Error} */ (failure).message);
      }
    }
    return signIn(token, Boolean(values.remember));
  }

  return html`
    <main class="sign-in">
      <form class="card padded stack" onSubmit=${submit}>
        <div class="brand">
          <img src="acorn.svg" alt="" />
          Squirrel
        </div>
        <${Heading} title=${t('signIn.title')} />
        <${SingleSignOnButton} />
        <p class="muted">${t('signIn.lead')}</p>
        <${Field} name="token" type="password" label=${t('key.token')} hint=${t('signIn.hint')} required autofocus />
        <${Check} name="remember" label=${t('signIn.remember')} />
        ${error && html`<${Notice} tone="bad">${error}<//>`}
        <button class="button primary">${t('signIn.title')}</button>
      </form>
      <div class="row"><${Preferences} /></div>
    </main>
  `;
}
