import { language, t } from '../text/translate.js';

/** @typedef {Api.Subscription & { keyWhen?: string | null }} Filtered with the filter of the key that owns it */

/**
 * What a message must hold, besides its topic and tenant, for a subscription to get it.
 *
 * @param {Filtered} subscription
 */
export function contentConditions({ filter, keyWhen }) {
  const headers = Object.entries(filter?.headers ?? {}).map(([name, value]) => t('routing.is', { name, value }));
  return [...headers, ...(keyWhen ? [keyWhen] : []), ...(filter?.when ? [filter.when] : [])];
}

/**
 * A subscription's whole filter in words; empty if it has none.
 *
 * @param {Filtered} subscription
 */
export function filterText(subscription) {
  const tenant = subscription.filter?.tenant;
  const conditions = [...(tenant ? [t('routing.tenantIs', { tenant })] : []), ...contentConditions(subscription)];
  return conditions.length ? t('routing.only', { conditions: allOf(conditions) }) : '';
}

/** @param {string[]} conditions */
export const allOf = (conditions) => new Intl.ListFormat(language.get()).format(conditions);
