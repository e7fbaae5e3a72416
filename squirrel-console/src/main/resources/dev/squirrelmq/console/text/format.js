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
    : perSecond.toLocaleString(language.get(), { maximumFractionDigits: perSecond < 100 ? 1 : 0 });

/** @param {number | null} perSecond */
export const rate = (perSecond) => (perSecond === null ? '–' : rateFigure(perSecond) + t('unit.perSecond'));

/** @param {number} size */
export function bytes(size) {
  if (size < 1024) return `${size} B`;
  return size < 1024 ** 2 ? `${(size / 1024).toFixed(1)} KiB` : `${(size / 1024 ** 2).toFixed(1)} MiB`;
}

/**
 * A length of time in its largest unit.
 *
 * @param {number} millis
 */
export function span(millis) {
  const [unit, length] = UNITS.find(([, least]) => millis >= least) ?? ['millisecond', 1];
  return t(`unit.${unit}`, { count: Math.round(Math.max(0, millis) / length) });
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
