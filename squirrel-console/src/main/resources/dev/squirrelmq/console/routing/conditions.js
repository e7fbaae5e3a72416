import { language, t } from '../text/translate.js';

/**
 * What a message must hold, besides its topic and tenant, for a subscription to get it.
 *
 * @param {Api.Subscription} subscription
 */
export function contentConditions({ filter }) {
  const headers = Object.entries(filter?.headers ?? {}).map(([name, value]) => t('routing.is', { name, value }));
  return filter?.when ? [...headers, filter.when] : headers;
}

/**
 * A subscription's whole filter in words; empty if it has none.
 *
 * @param {Api.Subscription} subscription
 */
export function filterText(subscription) {
  const tenant = subscription.filter?.tenant;
  const conditions = [...(tenant ? [t('routing.tenantIs', { tenant })] : []), ...contentConditions(subscription)];
  return conditions.length ? t('routing.only', { conditions: allOf(conditions) }) : '';
}

/** @param {string[]} conditions */
export const allOf = (conditions) => new Intl.ListFormat(language.get()).format(conditions);
