import { get } from './api.js';

const LARGEST_PAGE = 1000;

/** How long a search follows its cursor before it lets the user decide whether to go on. */
const SEARCH_MILLIS = 3000;

/**
 * Every item of a list.
 *
 * @template T
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<T[]>}
 */
export async function everything(path, signal) {
  const items = [];
  let cursor = null;
  do {
    /** @type {Api.Page<T>} */
    const page = await get(path, { query: { limit: LARGEST_PAGE, cursor }, signal });
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/**
 * Fills a page. The node may answer a search with few items or none, and a cursor to go on from.
 *
 * @template T
 * @param {string} path
 * @param {Query} query
 * @param {object} options
 * @param {number} options.size
 * @param {AbortSignal} options.signal
 * @param {string} [options.app]
 * @param {string | null} [options.cursor]
 * @param {(item: T) => boolean} [options.keep]
 * @returns {Promise<Api.Page<T>>}
 */
export async function collect(path, query, { size, signal, app, cursor = null, keep }) {
  const deadline = performance.now() + SEARCH_MILLIS;
  const items = [];
  do {
    const limit = keep ? size : size - items.length;
    /** @type {Api.Page<T>} */
    const page = await get(path, { query: { ...query, limit, cursor }, signal, app });
    items.push(...(keep ? page.items.filter(keep) : page.items));
    cursor = page.next;
  } while (cursor && items.length < size && performance.now() < deadline);
  return { items, next: cursor ?? null };
}
