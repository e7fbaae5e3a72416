import { t } from '../text/translate.js';
import { cell } from './cell.js';
import { parseExactly } from './exact-json.js';
import { FieldError, refusalText } from './refusals.js';
import { queryString, route } from './route.js';
import { noteRefused, token } from './session.js';

/** Counts what the user has changed, so that whatever is on screen loads again. */
export const changes = cell(0);

export const reloadAll = () => changes.set(changes.get() + 1);

/** A node that is frozen, or behind a proxy that has lost it, would otherwise keep a request waiting for ever. */
const PATIENCE_MILLIS = 30_000;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the node did not answer
   * @param {string} detail
   * @param {string | null} [field] the place in the request that was refused
   */
  constructor(status, detail, field) {
    super(detail);
    this.status = status;
    this.field = field;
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
 * @property {number} [patience] milliseconds; Infinity for a call that works through a backlog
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

  const patience = call.patience ?? PATIENCE_MILLIS;
  const signals = [call.signal ?? [], patience < Infinity ? AbortSignal.timeout(patience) : []].flat();
  const reply = await fetch(`v1/${path}${queryString(call.query ?? {})}`, {
    method,
    headers,
    body: call.body ? JSON.stringify(call.body) : undefined,
    signal: AbortSignal.any(signals),
    cache: 'no-store',
  }).catch(noAnswer);
  if (reply.ok) return reply;

  if (reply.status === 401) await noteRefused(bearer);
  const problem = await reply.json().catch(() => ({}));
  // An answer that is no problem document comes from a proxy.
  if (!problem.detail) throw new ApiError(reply.status, t('error.proxy', { status: String(reply.status) }));
  throw new ApiError(reply.status, refusalText(problem), problem.violation?.field);
}

/** @returns {never} */
function noAnswer() {
  throw new ApiError(0, t('error.unreachable'));
}

/**
 * Whether the same call may succeed once the node is back.
 *
 * @param {unknown} error
 */
export const isOutage = (error) => refusedWith(error, 0, 502, 503, 504);

/**
 * @template T
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<T>}
 */
export async function get(path, call) {
  const text = await (await request('GET', path, call)).text().catch(noAnswer);
  // A schedule's data is the user's own JSON, which an edit sends back.
  return /^sources\b/.test(path) ? parseExactly(text) : JSON.parse(text);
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
    return reply.status === 204 ? /** @type {T} */ (undefined) : await reply.json().catch(noAnswer);
  } finally {
    // After a refusal too: it often means that the page is out of date.
    reloadAll();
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
  if (edited) return replace(path, settings, edited);
  try {
    return await change('PUT', path, { body: settings, onlyNew: true });
  } catch (error) {
    throw refusedWith(error, 412) ? new FieldError('name', t('error.nameTaken', { name })) : error;
  }
}

/**
 * A pause or a rotation also changes a resource's version. The edit goes ahead if no setting has changed.
 *
 * @template {Api.Resource} T
 * @param {string} path
 * @param {object} settings
 * @param {Api.Resource} edited
 * @returns {Promise<T>}
 */
async function replace(path, settings, edited) {
  /** @param {object} resource */
  const settingsIn = (resource) => JSON.stringify(Object.entries(resource).filter(([field]) => field in settings));
  /** @type {Api.Resource} */
  const present = await get(path);
  const { version } = settingsIn(present) === settingsIn(edited) ? present : edited;
  return change('PUT', path, { body: settings, version });
}
