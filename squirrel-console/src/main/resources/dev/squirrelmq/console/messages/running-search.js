import { html, useEffect, useState } from '../libraries.js';
import { changes, get } from '../core/api.js';
import { timestamp } from '../text/format.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/content.js';
import { messageTable } from './message-table.js';

const MATCHES_AT_A_TIME = 50;

/** @typedef {{ items: Api.Trace[], cursor?: string | null, searchedTo?: string, error?: Error }} Progress */

/**
 * A search that may have to read every message. It shows matches as they come, and how far back it has looked.
 *
 * @param {object} props
 * @param {Query} props.query
 * @param {Html} props.empty shown if the search ends without a match
 * @param {string[]} [props.except] the ids of messages that the page shows already
 */
export function RunningSearch(props) {
  return html`<${Search} key=${JSON.stringify([props.query, changes.use()])} ...${props} />`;
}

/** @param {Parameters<typeof RunningSearch>[0]} props */
function Search({ query, empty, except = [] }) {
  const [progress, setProgress] = useState(/** @type {Progress} */ ({ items: [] }));
  const [wanted, setWanted] = useState(MATCHES_AT_A_TIME);
  const { items, cursor, searchedTo, error } = progress;
  const ended = cursor === null;
  const running = !ended && !error && items.length < wanted;

  useEffect(() => {
    if (!running) return undefined;
    const abort = new AbortController();
    /** @type {Promise<Api.Page<Api.Trace>>} */
    const reply = get('messages', { query: { ...query, limit: wanted - items.length, cursor }, signal: abort.signal });
    reply
      .then(
        (page) => ({
          items: [...items, ...page.items.filter(({ id }) => !except.includes(id))],
          cursor: page.next,
          searchedTo: page.searchedTo ?? searchedTo,
        }),
        (/** @type {Error} */ failure) => ({ ...progress, error: failure }),
      )
      .then((next) => abort.signal.aborted || setProgress(next));
    return () => abort.abort();
  }, [running, cursor]);

  function goOn() {
    setProgress({ ...progress, error: undefined });
    setWanted(items.length + MATCHES_AT_A_TIME);
  }
  const reach = searchedTo && t('search.reach', { time: timestamp(searchedTo) });
  const activity = t(running ? 'search.running' : 'search.stopped');
  if (ended && !items.length) return empty;
  return html`
    ${error && html`<${Notice} tone="bad">${error.message}<//>`} ${items.length > 0 && messageTable(items)}
    <footer class="pager">
      <span class="muted" aria-live="polite">${ended ? t('search.ended') : `${activity} ${reach ?? ''}`}</span>
      ${running && html`<${Button} kind="small" onClick=${() => setWanted(0)}>${t('action.stop')}<//>`}
      ${!running && !ended && html`<${Button} kind="small" onClick=${goOn}>${t('list.keepSearching')}<//>`}
    </footer>
  `;
}
