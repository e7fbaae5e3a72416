import { html, useLayoutEffect, useRef, useState } from '../libraries.js';
import { get } from '../core/api.js';
import { LIVE, useLoad } from '../core/load.js';
import { amend, route } from '../core/route.js';
import { IdentityContext, signOut } from '../core/session.js';
import { useTotalsReader } from '../core/totals.js';
import { PublishButton } from '../messages/publish-dialog.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Badge, whenLoaded } from '../ui/content.js';
import { DialogHost } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Toast } from '../ui/toast.js';
import { Page } from './page.js';
import { SearchBox } from './search-box.js';
import { Sidebar } from './sidebar.js';

/** Everything behind the sign-in. It first asks who the caller is, since that decides what is offered. */
export function Shell() {
  /** @type {import('../core/load.js').Loading<Api.Identity>} */
  const me = useLoad((signal) => get('me', { signal }), 'me', 2 * LIVE);
  // A key's address names its app too, so that the admin can follow a link from it.
  const unnamed = me.data && !me.data.admin && !route.get().query.app ? me.data.app : undefined;
  useLayoutEffect(() => {
    if (unnamed) amend({ app: unnamed });
  }, [unnamed]);
  if (unnamed) return null;
  if (me.data) return html`<${IdentityContext.Provider} value=${me.data}><${Frame} /><//>`;
  return html`
    <main class="sign-in">
      ${whenLoaded(me, () => null)}
      ${
        me.error &&
        html`
          <div class="row">
            <a class="button" href="#/">${t('shell.home')}</a>
            <${Button} onClick=${signOut}>${t('shell.signOut')}<//>
          </div>
        `
      }
    </main>
  `;
}

function Frame() {
  const place = route.use();
  const [menuOpen, setMenuOpen] = useState(false);
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const arrived = useRef(false);

  // What a page load would do: the next Tab, and a screen reader, start at the new page.
  useLayoutEffect(() => {
    if (arrived.current) main.current?.focus({ preventScroll: true });
    arrived.current = true;
    scrollTo(0, 0);
  }, [place.page, place.name]);
  useLayoutEffect(() => setMenuOpen(false), [place]);

  return html`
    <div class="shell ${menuOpen ? 'menu-open' : ''}">
      <${Button} kind="skip" onClick=${() => main.current?.focus()}>${t('shell.skip')}<//>
      <header class="topbar">
        <button
          class="button plain menu"
          aria-label=${t('shell.menu')}
          aria-controls="sidebar"
          aria-expanded=${menuOpen}
          onClick=${() => setMenuOpen(!menuOpen)}
        >
          <${Icon} name=${menuOpen ? 'close' : 'menu'} />
        </button>
        <${SearchBox} />
        <${Connection} />
        <${PublishButton} />
      </header>
      <${Sidebar} onChosen=${() => setMenuOpen(false)} />
      <main ref=${main} tabindex="-1"><${Page} key="${place.page}/${place.name}" ...${place} /></main>
      <${DialogHost} />
      <${Toast} />
    </div>
  `;
}

function Connection() {
  const error = useTotalsReader();
  return html`
    <span class="connection" role="status" title=${error?.message}>
      ${error && html`<${Badge} tone="bad">${t('shell.offline')}<//>`}
    </span>
  `;
}
