import { html, useEffect } from '../libraries.js';
import { useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading, Notice, whenLoaded } from '../ui/content.js';
import { messageTable } from './message-table.js';
import { RunningSearch } from './running-search.js';
import { appThatHas, search } from './search.js';

/**
 * What the search box found. If only one message can be meant, it goes straight there.
 *
 * @param {{ text: string }} props
 */
export function SearchPage({ text }) {
  const { admin, seesBodies } = useIdentity();
  const loading = useLoad((signal) => search(text, { signal }), text);
  const only = loading.data?.only;
  useEffect(() => {
    if (only) location.replace(href(`messages/${only}`));
  }, [only]);

  return html`
    <${Heading} title=${t('search.title', { text })} />
    ${whenLoaded(
      loading,
      ({ findings }) =>
        !only &&
        html`
          ${admin && !findings[0]?.items.length && html`<${Elsewhere} text=${text} />`}
          ${findings.map((finding) => findingCard(finding, text))}
          ${seesBodies ? contentCard(findings, text) : !findings.length && html`<${Card}>${nothing()}<//>`}
        `,
    )}
  `;
}

/** @param {{ text: string }} props */
function Elsewhere({ text }) {
  const me = useIdentity();
  const { data: app } = useLoad((signal) => appThatHas(text, me.app, signal), text);
  if (!app) return null;
  return html`
    <${Notice} tone="info" icon="search">
      <a href=${href('search', { app, q: text })}><strong>${t('search.elsewhere', { app })}</strong></a>
    <//>
  `;
}

/**
 * @param {import('./search.js').Finding} finding
 * @param {string} text
 */
function findingCard({ field, items, next }, text) {
  const all = html`
    <a class="button small" href=${href('messages', { [field]: text })}>
      ${t(items.length ? 'list.seeAll' : 'list.keepSearching')}
    </a>
  `;
  return html`
    <${Card} key=${field} title=${t(`search.${field}`)} actions=${next && all} padded=${!items.length}>
      ${items.length ? messageTable(items) : html`<p class="muted">${t('list.nothingYetText')}</p>`}
    <//>
  `;
}

/**
 * The messages that hold the text anywhere, without those that the other cards show.
 *
 * @param {import('./search.js').Finding[]} findings
 * @param {string} text
 */
function contentCard(findings, text) {
  const shown = findings.flatMap(({ items }) => items.map(({ id }) => id));
  const empty = shown.length ? html`<p class="padded muted">${t('search.noOthers')}</p>` : nothing();
  return html`
    <${Card} title=${t('search.contains')}>
      <${RunningSearch} query=${{ contains: text }} except=${shown} empty=${empty} />
    <//>
  `;
}

function nothing() {
  return html`<${Empty} icon="search" title=${t('search.nothing')} text=${t('search.nothingText')} />`;
}
