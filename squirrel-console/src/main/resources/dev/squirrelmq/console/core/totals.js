import { useEffect } from '../libraries.js';
import { get, reloadAll } from './api.js';
import { cell } from './cell.js';
import { LIVE, useLoad } from './load.js';

const KEPT_MILLIS = 5 * 60_000;

/** The totals are quick to read, so a node that takes this long counts as gone. */
const PATIENCE_MILLIS = 5000;

/** Whether the node answers. While it does not, what is on screen may be out of date. */
export const live = cell(true);

/** @typedef {Api.Overview & { time: number }} Reading */

/** The app's totals over the last minutes, oldest first. */
export const totals = cell(/** @type {Reading[]} */ ([]));

/** Keeps reading the totals, whichever page is open, so that the charts have a past. */
export function useTotalsReader() {
  const { data, error } = useLoad(
    (signal) => /** @type {Promise<Api.Overview>} */ (get('overview', { signal, patience: PATIENCE_MILLIS })),
    'overview',
    LIVE,
  );
  useEffect(() => {
    if (!data) return;
    const time = Date.parse(data.at);
    const kept = totals.get().filter((reading) => reading.time < time && reading.time > time - KEPT_MILLIS);
    totals.set([...kept, { ...data, time }]);
  }, [data]);
  useEffect(() => {
    if (!live.get() && data && !error) reloadAll();
    live.set(!error);
  }, [data, error]);
  useEffect(() => () => totals.set([]), []);
  return error;
}
