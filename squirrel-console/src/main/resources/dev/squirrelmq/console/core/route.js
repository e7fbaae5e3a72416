import { cell } from './cell.js';

/** The page, what it shows and its filters, all kept after the `#` so that any view can be linked to. */
export const route = cell(parse());

addEventListener('hashchange', () => route.set(parse()));

function parse() {
  const [, page = '', name = '', search = ''] = /^#\/([^/?]*)\/?([\w.:%-]*)(?:\?(.*))?$/.exec(location.hash) ?? [];
  /** @type {Values} */
  const query = Object.fromEntries(new URLSearchParams(search));
  return { page, name, query };
}

/** @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== '');
  const pairs = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return pairs.length ? `?${pairs.join('&')}` : '';
}

/**
 * The address of a page in the present app.
 *
 * @param {string} path
 * @param {Query} [query]
 */
export function href(path, query) {
  return `#/${path}${queryString({ app: route.get().query.app, ...query })}`;
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function go(path, query) {
  location.hash = href(path, query);
}

/**
 * Changes parameters of the present address, without a new step for the Back button.
 *
 * @param {Query} changed
 */
export function amend(changed) {
  const [path = ''] = location.hash.slice(2).split('?');
  history.replaceState(null, '', href(path, { ...route.get().query, ...changed }));
  route.set(parse());
}

/**
 * A state that is kept in the address, so that a link and the Back button bring it back.
 *
 * @param {string} name
 * @returns {[string, (value: string) => void]}
 */
export function useParameter(name) {
  return [route.use().query[name] ?? '', (value) => amend({ [name]: value })];
}
