import { useEffect, useState } from '../libraries.js';
import { changes, isOutage } from './api.js';

/** How often live figures are read. The node refreshes them no faster. */
export const LIVE = 2000;

/** How often lists are read that seldom change, or that cost the node more. */
export const SLOW = 3 * LIVE;

/** A slow load is repeated less often, so that an open console stays a small part of a node's work. */
const REST_PER_WORK = 5;
const LONGEST_REST = 30_000;

/**
 * @template T
 * @typedef {{ data?: T, error?: Error, reload: () => void }} Loading
 */

/**
 * Loads data, and again after each change by the user. The last data stays while newer is on its way or fails.
 * A load that meets an outage is repeated until the node is back.
 *
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {unknown} subject what is being loaded, as plain data; a new subject starts from nothing
 * @param {number} [every] milliseconds between loads while the tab is visible
 * @returns {Loading<T>}
 */
export function useLoad(load, subject, every) {
  const key = JSON.stringify(subject);
  const [state, setState] = useState(/** @type {{ key?: string, data?: T, error?: Error }} */ ({}));
  const [reloads, setReloads] = useState(0);

  useEffect(() => {
    const abort = new AbortController();
    let timer = 0;
    async function run() {
      const started = performance.now();
      const outcome = await load(abort.signal).then(
        (data) => ({ data, error: undefined }),
        (/** @type {Error} */ error) => ({ error }),
      );
      if (abort.signal.aborted) return;
      setState((before) => ({ ...(before.key === key && before), ...outcome, key }));
      const rest = Math.min(LONGEST_REST, REST_PER_WORK * (performance.now() - started));
      if (isOutage(outcome.error)) runAfter(LIVE);
      else if (every) runAfter(Math.max(every, rest));
    }
    /** @param {number} millis */
    function runAfter(millis) {
      timer = setTimeout(() => (document.hidden ? runAfter(LIVE) : run()), millis);
    }
    run();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, every, reloads, changes.use()]);

  return { ...(state.key === key && state), reload: () => setReloads(reloads + 1) };
}
