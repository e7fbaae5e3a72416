import { useRef } from '../libraries.js';
import { get } from '../core/api.js';
import { everything } from '../core/lists.js';
import { LIVE, useLoad } from '../core/load.js';
import { ratePerSecond } from '../core/rates.js';

const KEPT_READINGS = 4;

/** @typedef {Record<'routed' | 'delivered' | 'failed', number | null>} Rates */
/** @typedef {Api.Subscription & { rates: Rates }} Live */
/** @typedef {Map<string, (Api.Stats & { time: number })[]>} History */

/** Gives a function that adds rates to subscriptions, from the readings of them that it has been given before. */
function useRates() {
  const history = useRef(/** @type {History} */ (new Map()));
  return (/** @type {Api.Subscription[]} */ subscriptions) => {
    const time = performance.now();
    const before = history.current;
    history.current = new Map();
    return subscriptions.map((subscription) => {
      const readings = [...(before.get(subscription.name) ?? []), { ...subscription.stats, time }].slice(
        -KEPT_READINGS,
      );
      history.current.set(subscription.name, readings);
      const rates = {
        routed: ratePerSecond(readings, (stats) => stats.routed),
        delivered: ratePerSecond(readings, (stats) => stats.delivered),
        failed: ratePerSecond(readings, (stats) => stats.failed),
      };
      return { ...subscription, rates };
    });
  };
}

/** All the caller's subscriptions, in the order of their names, kept up to date. */
export function useSubscriptions() {
  const withRates = useRates();
  return useLoad(async (signal) => withRates(await everything('subscriptions', signal)), 'subscriptions', LIVE);
}

/** @param {string} name */
export function useSubscription(name) {
  const withRates = useRates();
  return useLoad(async (signal) => withRates([await get(`subscriptions/${name}`, { signal })])[0], name, LIVE);
}
