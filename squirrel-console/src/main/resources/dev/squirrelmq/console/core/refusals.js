import { isPhrase, t } from '../text/translate.js';

/**
 * A refusal in the reader's language. A rule that has no phrase keeps the node's own words.
 *
 * @param {Api.Problem} problem
 */
export function refusalText({ code, detail, violation }) {
  const phrase = [`refusal.${violation?.rule}`, `refusal.${code}`].find(isPhrase);
  if (phrase) return t(phrase, violation?.values);
  const field = violation?.field;
  // The field's name in the API is not its label, and the text will stand beside the field.
  return t('refusal.other', {
    detail: field && detail.startsWith(`${field} `) ? detail.slice(field.length + 1) : detail,
  });
}

/** A value that the console itself refuses. */
export class FieldError extends Error {
  /**
   * @param {string} field its name in the form
   * @param {string} text
   */
  constructor(field, text) {
    super(text);
    this.field = field;
  }
}

/** @type {Record<string, string>} */
const FORM_NAMES = { 'filter.tenant': 'filterTenant', 'filter.headers': 'filterHeaders', deliverAt: 'at' };

/**
 * The names that a form may have for a place in a request, such as `target.auth.scope` or `topics[1]`, best first.
 *
 * @param {string} place
 */
export function formNames(place) {
  const path = place.replace(/[[ '].*|(?<=headers)\..*/s, '');
  return [FORM_NAMES[path] ?? path, ...path.split('.').reverse()];
}
