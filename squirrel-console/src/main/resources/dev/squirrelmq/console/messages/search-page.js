import { html, useEffect } from '../libraries.js';
import { get, refusedWith } from '../core/api.js';
import { collect } from '../core/lists.js';
import { useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading, whenLoaded } from '../ui/content.js';
import { messageTable } from './message-table.js';

const FIELDS = /** @type {const} */ (['idempotencyKey', 'topic', 'tenant', 'orderKey']);
const SHOWN_PER_FIELD = 10;

/** @typedef {Api.Page<Api.Trace> & { field: (typeof FIELDS)[number] }} Finding */

/**
 * Tries a text as everything that it could be, and goes straight to the message if only one can be meant.
 *
 * @param {{ text: string }} props
 */
export function SearchPage({ text }) {
  const loading = useLoad((signal) => search(text, signal), text);
  const only = loading.data?.only;
  useEffect(() => {
    if (only) location.replace(href(`messages/${only}`));
  }, [only]);

  const nothing = html`<${Card}><${Empty} icon="search" title=${t('search.nothing')} text=${t('search.nothingText')} /><//>`;
  return html`
    <${Heading} title=${t('search.title', { text })} />
    ${whenLoaded(loading, ({ findings }) => !only && (findings.length ? findings.map((each) => findingCard(each, text)) : nothing))}
  `;
}

/**
 * @param {Finding} finding
 * @param {string} text
 */
function findingCard({ field, items, next }, text) {
  const all = html`<a class="button small" href=${href('messages', { [field]: text })}>
    ${t(items.length ? 'list.seeAll' : 'list.keepSearching')}
  </a>`;
  return html`<${Card} key=${field} title=${t(`search.${field}`)} actions=${next && all} padded=${!items.length}>
    ${items.length ? messageTable(items) : html`<p class="muted">${t('list.nothingYetText')}</p>`}
  <//>`;
}

/**
 * @param {string} text
 * @param {AbortSignal} signal
 * @returns {Promise<{ only?: string, findings: Finding[] }>}
 */
async function search(text, signal) {
  if (/^\d+$/.test(text)) {
    /** @type {Api.Trace | undefined} */
    const message = await unlessRefused(get(`messages/${text}`, { signal }));
    if (message) return { only: message.id, findings: [] };
  }
  const tried = FIELDS.map(async (field) => {
    /** @type {Api.Page<Api.Trace> | undefined} */
    const page = await unlessRefused(collect('messages', { [field]: text }, { size: SHOWN_PER_FIELD, signal }));
    return { field, items: page?.items ?? [], next: page?.next ?? null };
  });
  const findings = (await Promise.all(tried)).filter(({ items, next }) => items.length || next);
  const ids = new Set(findings.flatMap(({ items }) => items.map(({ id }) => id)));
  const certain =
    findings.some(({ field, items }) => field === 'idempotencyKey' && items.length) ||
    findings.every(({ next }) => !next);
  return {
    only: ids.size === 1 && certain ? [...ids][0] : undefined,
    findings: findings.sort((a, b) => Number(!a.items.length) - Number(!b.items.length)),
  };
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
