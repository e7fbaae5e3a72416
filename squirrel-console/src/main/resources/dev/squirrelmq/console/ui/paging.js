import { html, useState } from '../libraries.js';
import { collect } from '../core/lists.js';
import { useLoad } from '../core/load.js';
import { useParameter } from '../core/route.js';
import { t } from '../text/translate.js';
import { Button } from './button.js';
import { Empty, whenLoaded } from './content.js';

const PAGE_SIZE = 50;

/**
 * One page at a time of a list that the node keeps. The address says which page.
 *
 * @template T
 * @param {object} list
 * @param {string} list.path
 * @param {Query} [list.query]
 * @param {(item: T) => boolean} [list.keep] for a condition that the node cannot test
 * @param {string} [list.part] names what `keep` keeps
 * @param {number} [list.every] milliseconds between loads
 * @param {Html} list.empty
 * @param {(items: T[]) => Html} view
 */
export function usePages({ path, query = {}, keep, part, every, empty }, view) {
  const subject = JSON.stringify([path, query, part]);
  const [walked, setWalked] = useParameter(`${path.split('/').at(-1)}Page`);
  const [owner, ...steps] = walked.split(' ');
  const cursors = owner === fingerprint(subject) ? steps : [];
  const cursor = cursors.at(-1);
  const loading = useLoad(
    (signal) => collect(path, query, { size: PAGE_SIZE, signal, cursor, keep }),
    [subject, cursor],
    every,
  );
  /** @param {string[]} to */
  const walk = (to) => setWalked(to.length ? [fingerprint(subject), ...to].join(' ') : '');

  const content = whenLoaded(loading, ({ items, next }) => {
    const onward = () => next && walk([...cursors, next]);
    const nothingYet = html`
      <${Empty} icon="search" title=${t('list.nothingYet')} text=${t('list.nothingYetText')}>
        <${Button} onClick=${onward}>${t('list.keepSearching')}<//>
      <//>
    `;
    const nothing = cursor ? html`<${Empty} icon="check" title=${t('list.end')} />` : empty;
    return html`
      ${items.length ? view(items) : next ? nothingYet : nothing}
      ${
        (cursor || (next && items.length > 0)) &&
        html`
          <footer class="pager">
            <${Button} kind="small" disabled=${!cursor} onClick=${() => walk(cursors.slice(0, -1))}>
              ${t('list.previous')}
            <//>
            <${Button} kind="small" disabled=${!next} onClick=${onward}>${t('list.next')}<//>
          </footer>
        `
      }
    `;
  });
  return { content, reload: loading.reload };
}

/**
 * A short mark of a list, so that its cursors are not used for another list or other filters.
 *
 * @param {string} subject
 */
function fingerprint(subject) {
  return [...subject].reduce((hash, character) => (hash * 31 + character.charCodeAt(0)) >>> 0, 0).toString(36);
}

/**
 * The first of many items that are all at hand, and a footer that shows more.
 *
 * @template T
 * @param {T[]} items
 * @param {number} [step]
 * @returns {[T[], Html]}
 */
export function useFirst(items, step = PAGE_SIZE) {
  const [shown, setShown] = useState(step);
  const more = html`
    <footer class="pager">
      <span class="muted">${t('list.shown', { shown, total: items.length })}</span>
      <${Button} kind="small" onClick=${() => setShown(shown + step)}>${t('list.more')}<//>
    </footer>
  `;
  return [items.slice(0, shown), items.length > shown && more];
}
