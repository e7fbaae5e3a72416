import { html, render } from './libraries.js';
import { route } from './core/route.js';
import { token } from './core/session.js';
import { finish } from './core/single-sign-on.js';
import { language } from './text/translate.js';
import { keepFocus } from './shell/focus.js';
import { Shell } from './shell/shell.js';
import { SignIn } from './shell/sign-in.js';
import { signOnFailure } from './shell/single-sign-on-button.js';

function Console() {
  language.use();
  const app = route.use().query.app;
  // The key drops all that was loaded for one app when the admin moves to another.
  return token.use() ? html`<${Shell} key=${app ?? ''} />` : html`<${SignIn} />`;
}

keepFocus();
signOnFailure.set(await finish());
render(html`<${Console} />`, document.body);
