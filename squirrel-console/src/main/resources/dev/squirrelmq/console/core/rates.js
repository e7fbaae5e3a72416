/** Counters may be two seconds old, so a rate over a shorter span would jump about. */
const SPAN_MILLIS = 5500;

/**
 * How fast a counter rose up to a reading; null while there is no earlier one.
 *
 * @template {{ time: number }} R
 * @param {R[]} readings oldest first
 * @param {(reading: R) => number | null | undefined} counter
 * @param {number} [index]
 */
export function ratePerSecond(readings, counter, index = readings.length - 1) {
  const last = readings[index];
  if (!last) return null;
  const first = readings.findLast((reading) => reading.time <= last.time - SPAN_MILLIS) ?? readings[0] ?? last;
  const [from, to] = [counter(first), counter(last)];
  if (first.time >= last.time || from == null || to == null) return null;
  // A counter falls when a subscription is deleted.
  return (Math.max(0, to - from) * 1000) / (last.time - first.time);
}
