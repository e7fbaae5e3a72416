/**
 * Whether a pattern matches a topic. This only picks the lines to light: the node says who gets a message.
 *
 * @param {string} pattern
 * @param {string} topic
 */
export function matches(pattern, topic) {
  const words = topic.split('.');
  // No wildcard stands for the first word of Squirrel's own events.
  if (words[0] === '_squirrel' && pattern.split('.')[0] !== words[0]) return false;
  // reached[n]: the parts so far can take exactly the first n words.
  let reached = [true, ...words.map(() => false)];
  for (const part of pattern.split('.')) {
    const before = reached;
    const first = before.indexOf(true);
    if (first < 0) return false;
    reached = before.map((_, n) =>
      part === '#' ? n >= first : Boolean(before[n - 1]) && (part === '*' || part === words[n - 1]),
    );
  }
  return reached[words.length];
}
