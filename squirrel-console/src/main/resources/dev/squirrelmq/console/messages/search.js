import { get, refusedWith } from '../core/api.js';
import { collect, everything } from '../core/lists.js';

const FIELDS = /** @type {const} */ (['idempotencyKey', 'topic', 'tenant', 'orderKey']);
const SHOWN_PER_FIELD = 10;

/** @typedef {Api.Page<Api.Trace> & { field: (typeof FIELDS)[number] }} Finding */

/**
 * Tries a text as everything that it could be. `only` is a message's id, if no other can be meant.
 *
 * @param {string} text
 * @param {{ signal: AbortSignal, app?: string }} call
 * @returns {Promise<{ only?: string, findings: Finding[] }>}
 */
export async function search(text, call) {
  if (/^\d+$/.test(text)) {
    /** @type {Api.Trace | undefined} */
    const message = await unlessRefused(get(`messages/${text}`, call));
    if (message) return { only: message.id, findings: [] };
  }
  const tried = FIELDS.map(async (field) => {
    /** @type {Api.Page<Api.Trace> | undefined} */
    const page = await unlessRefused(collect('messages', { [field]: text }, { ...call, size: SHOWN_PER_FIELD }));
    return { field, items: page?.items ?? [], next: page?.next ?? null };
  });
  const pages = await Promise.all(tried);
  const hits = pages.filter(({ items }) => items.length);
  const unfinished = pages.filter(({ items, next }) => !items.length && next);
  const ids = new Set(hits.flatMap(({ items }) => items.map(({ id }) => id)));
  const certain = hits[0]?.field === 'idempotencyKey' || pages.every(({ next }) => !next);
  return { only: ids.size === 1 && certain ? [...ids][0] : undefined, findings: [...hits, ...unfinished] };
}

/**
 * The first other app in which the admin would find a text.
 *
 * @param {string} text
 * @param {string} searched the app that does not have it
 * @param {AbortSignal} signal
 */
export async function appThatHas(text, searched, signal) {
  /** @type {Api.App[]} */
  const apps = await everything('apps', signal);
  for (const { name } of apps.filter((app) => app.name !== searched)) {
    const { only, findings } = await search(text, { signal, app: name });
    if (only || findings[0]?.items.length) return name;
  }
  return undefined;
}

/**
 * A text that cannot be a topic, say, is simply not found as one.
 *
 * @template T
 * @param {Promise<T>} lookup
 */
async function unlessRefused(lookup) {
  try {
    return await lookup;
  } catch (error) {
    if (refusedWith(error, 400, 404)) return undefined;
    throw error;
  }
}
