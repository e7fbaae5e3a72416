import { local } from '../text/format.js';
import { t } from '../text/translate.js';

/**
 * @param {Event} event on a form
 * @returns {Values}
 */
export function valuesOf(event) {
  const fields = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
  return Object.fromEntries([...fields].map(([name, value]) => [name, String(value)]));
}

/** @param {Event} event on an input */
export const typedIn = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;

// A blank field is undefined, so that it is left out of the request and the node's default applies.

/** @param {string} [typed] */
export const asText = (typed) => typed?.trim() || undefined;

/** @param {string} [typed] */
export const asNumber = (typed) => (asText(typed) ? Number(typed) : undefined);

/** @param {string} [typed] in the browser's time zone. What is no time is left for the node to refuse */
export const asInstant = (typed) => (typed ? (new Date(typed).toJSON() ?? typed) : undefined);

/** @param {string} [typed] */
export const asLines = (typed = '') => typed.split('\n').flatMap((line) => asText(line) ?? []);

/**
 * @param {string} [typed] on lines of their own, or with commas between them
 * @param {string[] | null} [before] saved values, which stay whole even if they hold a comma
 */
export const asList = (typed, before) =>
  asLines(typed).flatMap((line) => (before?.includes(line) ? line : asLines(line.replace(/[,，、]/g, '\n'))));

/**
 * A list in which spaces also stand between values, since no pattern holds one.
 *
 * @param {string} [typed]
 * @param {string[]} [before]
 */
export const asPatterns = (typed, before) => asList(typed?.replace(/\s+/g, '\n'), before);

/**
 * @param {string} [typed] lines of `Name: value`
 * @param {Record<string, string>} [before] kept if the text is untouched, since not every value fits on a line
 */
export function asHeaders(typed = '', before = {}) {
  if (typed === headerLines(before)) return before;
  const pairs = asLines(typed).map((line) => {
    const [, name, value = ''] = /^([^:：]+?)\s*[:：]\s*(.*)$/s.exec(line) ?? [];
    if (!name) throw new Error(t('error.headerLine', { line }));
    return [name, value];
  });
  const headers = Object.fromEntries(pairs);
  if (Object.keys(headers).length < pairs.length) throw new Error(t('error.headerTwice'));
  return headers;
}

/** @param {Record<string, string>} [headers] */
export function headerLines(headers = {}) {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value.replace(/[\r\n]/g, ' ')}`)
    .join('\n');
}

/** @param {string} [instant] from the address, where it may have been mistyped */
export function inputTime(instant = '') {
  return Date.parse(instant) ? local(instant).slice(0, 19) : '';
}
