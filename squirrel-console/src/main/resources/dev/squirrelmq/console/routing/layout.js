import { matches } from './patterns.js';

const ROW_HEIGHT = 84;
const PATTERN_HEIGHT = 40;
const PATTERNS_PER_SUBSCRIPTION = 6;

/**
 * Places subscriptions in rows, and each pattern as near as it can be to the middle of those that use it.
 *
 * @param {import('../subscriptions/live.js').Live[]} subscriptions
 * @param {string} topic patterns that match it are never among those left out
 */
export function arrange(subscriptions, topic) {
  const rows = subscriptions.map((subscription, index) => {
    const hits = topic ? subscription.topics.filter((pattern) => matches(pattern, topic)) : [];
    const patterns = [...new Set([...hits, ...subscription.topics])];
    const drawn = patterns.slice(0, PATTERNS_PER_SUBSCRIPTION);
    return { subscription, hits, drawn, leftOut: patterns.length - drawn.length, y: (index + 0.5) * ROW_HEIGHT };
  });

  const patterns = [...new Set(rows.flatMap(({ drawn }) => drawn))]
    .map((pattern) => {
      const users = rows.filter(({ drawn }) => drawn.includes(pattern));
      return { pattern, users, y: users.reduce((sum, { y }) => sum + y, 0) / users.length };
    })
    .sort((a, b) => a.y - b.y);

  const height = Math.max(rows.length * ROW_HEIGHT, patterns.length * PATTERN_HEIGHT);
  let free = PATTERN_HEIGHT / 2;
  patterns.forEach((placed, index) => {
    const lowest = height - (patterns.length - index - 0.5) * PATTERN_HEIGHT;
    placed.y = Math.min(Math.max(placed.y, free), lowest);
    free = placed.y + PATTERN_HEIGHT;
  });
  return { rows, patterns, height };
}
