import { t } from '../text/translate.js';
import { cell } from './cell.js';
import { parseExactly } from './exact-json.js';
import { queryString, route } from './route.js';
import { signOut, token, tokenRefused } from './session.js';

/** Counts what the user has changed, so that whatever is on screen loads again. */
export const changes = cell(0);

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the node did not answer
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/**
 * @param {unknown} error
 * @param {...number} statuses
 */
export function refusedWith(error, ...statuses) {
  return error instanceof ApiError && statuses.includes(error.status);
}

/**
 * @typedef {object} Call
 * @property {Query} [query]
 * @property {unknown} [body]
 * @property {string} [version] that the resource must still have
 * @property {boolean} [onlyNew] if nothing may have the name yet
 * @property {string} [token] in place of the session's
 * @property {string} [app] in place of the one on screen
 * @property {AbortSignal} [signal]
 */

/**
 * Calls the public API, and throws an ApiError unless it succeeds.
 *
 * @param {string} method
 * @param {string} path below /v1/
 * @param {Call} [call]
 */
export async function request(method, path, call = {}) {
  const bearer = call.token ?? token.get();
  const app = call.app ?? route.get().query.app;
  const headers = new Headers({ Authorization: `Bearer ${bearer}` });
  if (app) headers.set('Squirrel-App', encodeURIComponent(app));
  if (call.version) headers.set('If-Match', `"${call.version}"`);
  if (call.onlyNew) headers.set('If-None-Match', '*');
  if (call.body) headers.set('Content-Type', 'application/json');

  const reply = await fetch(`v1/${path}${queryString(call.query ?? {})}`, {
    method,
    headers,
    body: call.body ? JSON.stringify(call.body) : undefined,
    signal: call.signal,
    cache: 'no-store',
  }).catch(() => {
    throw new ApiError(0, t('error.unreachable'));
  });
  if (reply.ok) return reply;

  if (reply.status === 401 && bearer === token.get()) {
    tokenRefused.set(true);
    signOut();
  }
  const problem = await reply.json().catch(() => ({}));
  const detail = reply.status === 412 ? t('error.outdated') : problem.detail;
  throw new ApiError(reply.status, detail ?? `HTTP ${reply.status}`);
}

/**
 * @template T
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<T>}
 */
export async function get(path, call) {
  const reply = await request('GET', path, call);
  // A schedule's data is the user's own JSON, which an edit sends back.
  return path === 'sources' ? parseExactly(await reply.text()) : reply.json();
}

/**
 * @template T
 * @param {'POST' | 'PUT' | 'DELETE'} method
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<T>}
 */
export async function change(method, path, call) {
  try {
    const reply = await request(method, path, call);
    return reply.status === 204 ? /** @type {T} */ (undefined) : await reply.json();
  } finally {
    // After a refusal too: it often means that the page is out of date.
    changes.set(changes.get() + 1);
  }
}

/**
 * Creates a resource, or edits one without undoing what somebody else has changed meanwhile.
 *
 * @template {Api.Resource} T
 * @param {string} collection
 * @param {string} name
 * @param {object} settings
 * @param {Api.Resource} [edited] as it was when the form was opened
 * @returns {Promise<T>}
 */
export async function save(collection, name, settings, edited) {
  const path = `${collection}/${encodeURIComponent(name)}`;
  if (edited) return change('PUT', path, { body: settings, version: edited.version });
  try {
    return await change('PUT', path, { body: settings, onlyNew: true });
  } catch (error) {
    throw refusedWith(error, 412) ? new Error(t('error.nameTaken', { name })) : error;
  }
}
