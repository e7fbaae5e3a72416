import { html } from '../libraries.js';
import { everything } from '../core/lists.js';
import { SLOW, useLoad } from '../core/load.js';
import { go, href, route } from '../core/route.js';
import { isPerson, signOut, useIdentity } from '../core/session.js';
import { ownApps } from '../core/single-sign-on.js';
import { totals } from '../core/totals.js';
import { compact } from '../text/format.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { typedIn } from '../ui/form-values.js';
import { Icon } from '../ui/icon.js';
import { Preferences } from './preferences.js';

/** @param {{ onChosen: () => void }} props */
export function Sidebar({ onChosen }) {
  const me = useIdentity();
  const { page } = route.use();
  const latest = totals.use().at(-1);

  /**
   * @param {string} path
   * @param {import('../ui/icon.js').IconName} icon
   * @param {import('../text/translate.js').Phrase} title
   * @param {number | null} [count]
   */
  const link = (path, icon, title, count) => html`
    <a href=${href(path)} aria-current=${page === path ? 'page' : undefined}>
      <${Icon} name=${icon} />
      ${t(title)}
      ${count ? html`<span class="count ${path === 'dead' ? 'bad' : 'quiet'}">${compact(count)}</span>` : null}
    </a>
  `;

  function leave() {
    go('', { app: null });
    signOut();
  }

  return html`
    <aside class="sidebar" id="sidebar">
      <a class="brand" href=${href('')}>
        <img src="acorn.svg" alt="" />
        Squirrel
      </a>
      ${
        me.admin || isPerson()
          ? html`<${AppSwitcher} />`
          : html`
              <div class="app">
                <span>${t('app.label')}</span>
                <strong>${me.app}</strong>
              </div>
            `
      }
      <nav aria-label=${t('shell.pages')} onClick=${onChosen}>
        ${link('', 'pulse', 'overview.title')} ${link('routing', 'map', 'routing.title')}
        ${link('subscriptions', 'inbox', 'subscriptions.title')}
        ${me.seesWholeApp && link('sources', 'plug', 'sources.title')}
        <hr />
        ${link('messages', 'mail', 'messages.title')}
        ${link('scheduled', 'clock', 'scheduled.title', latest?.scheduled)}
        ${link('dead', 'alert', 'dead.title', latest?.dead)}
        <hr />
        ${link('access', 'key', me.admin ? 'access.title' : me.seesWholeApp ? 'keys.title' : 'portal.title')}
        ${me.seesWholeApp && link('audit', 'list', 'audit.title')}
      </nav>
      <footer>
        <div class="row"><${Preferences} /></div>
        <div class="caller">
          <div>
            <strong title=${me.key}>${me.key.replace(/^user:/, '')}</strong>
            <small>${t(`role.${me.admin ? 'admin' : me.permissions.role}`)}</small>
          </div>
          <${Button} kind="plain" icon="out" label=${t('shell.signOut')} onClick=${leave} />
        </div>
      </footer>
    </aside>
  `;
}

function AppSwitcher() {
  const { app } = useIdentity();
  /** @type {import('../core/load.js').Loading<{ name: string }[]>} */
  const apps = useLoad((signal) => (isPerson() ? ownApps(signal) : everything('apps', signal)), 'apps', SLOW);
  const { page } = route.get();
  return html`
    <div class="app">
      <label for="app">${t('app.label')}</label>
      <select
        id="app"
        value=${app}
        onChange=${(/** @type {Event} */ event) => go(page === 'search' ? '' : page, { app: typedIn(event) })}
      >
        ${(apps.data ?? [{ name: app }]).map(({ name }) => html`<option key=${name} value=${name}>${name}</option>`)}
      </select>
    </div>
  `;
}
