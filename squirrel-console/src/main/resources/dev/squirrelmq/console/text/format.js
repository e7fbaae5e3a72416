import { language, t } from './translate.js';

const UNITS = /** @type {const} */ ([
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
]);

/** @param {number} value */
export const number = (value) => value.toLocaleString(language.get());

/** @param {number} value */
export const compact = (value) =>
  value.toLocaleString(language.get(), { notation: 'compact', maximumFractionDigits: value < 1 ? 2 : 1 });

/** @param {number | null} perSecond */
export const rateFigure = (perSecond) =>
  perSecond === null
    ? '–'
    : perSecond.toLocaleString(
        language.get(),
        perSecond < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: perSecond < 100 ? 1 : 0 },
      );

/** @param {number | null} perSecond */
export const rate = (perSecond) => (perSecond === null ? '–' : rateFigure(perSecond) + t('unit.perSecond'));

/** @param {number} size */
export function bytes(size) {
  if (size < 1024) return `${size} B`;
  return size < 1024 ** 2 ? `${(size / 1024).toFixed(1)} KiB` : `${(size / 1024 ** 2).toFixed(1)} MiB`;
}

/**
 * A length of time in its two largest units, so that rounding never turns 90 minutes into 1 or 2 hours.
 *
 * @param {number} millis
 */
export function span(millis) {
  if (millis < 1000) return t('unit.millisecond', { count: Math.round(Math.max(0, millis)) });
  const [, step] = UNITS[UNITS.findIndex(([, length]) => millis >= length) + 1] ?? ['second', 1000];
  let rest = Math.round(millis / step) * step;
  const parts = UNITS.flatMap(([unit, length]) => {
    const count = Math.floor(rest / length);
    rest %= length;
    return count ? t(`unit.${unit}`, { count }) : [];
  });
  return parts.join(' ');
}

/** @type {Record<string, number>} */
const SUFFIXES = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/**
 * The milliseconds in a duration as the API writes it, such as `1h30m` or `PT30M`.
 *
 * @param {string} duration
 */
export function millisOf(duration) {
  const parts = [...duration.toLowerCase().matchAll(/([\d.]+)\s*(ms|[dhms])/g)];
  return parts.length
    ? parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (SUFFIXES[unit] ?? 0), 0)
    : NaN;
}

/**
 * @param {string} instant
 * @param {number} now
 */
export function relative(instant, now) {
  const ahead = Date.parse(instant) - now;
  if (Math.abs(ahead) < 1500) return t('time.now');
  return t(ahead > 0 ? 'time.in' : 'time.ago', { span: span(Math.abs(ahead)) });
}

/**
 * An instant in the browser's time zone, as `2027-01-31T09:05:00.123`.
 *
 * @param {string} instant
 */
export function local(instant) {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

/** @param {string} instant */
export const timestamp = (instant) => local(instant).replace('T', ' ');
