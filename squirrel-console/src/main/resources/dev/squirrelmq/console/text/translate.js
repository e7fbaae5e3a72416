import { cell } from '../core/cell.js';
import { en } from './en.js';
import { zh } from './zh.js';

/** @typedef {keyof typeof en} Phrase */
/** @typedef {'en' | 'zh-CN'} Language */

const STORED = 'squirrel.language';
const CATALOGUES = { en, 'zh-CN': zh };

export const language = cell(
  /** @type {Language} */ ((localStorage.getItem(STORED) ?? navigator.language).startsWith('zh') ? 'zh-CN' : 'en'),
);
document.documentElement.lang = language.get();

/** @param {Language} chosen */
export function chooseLanguage(chosen) {
  localStorage.setItem(STORED, chosen);
  document.documentElement.lang = chosen;
  language.set(chosen);
}

/**
 * A phrase in the user's language, with each `{name}` filled in. Of `one|many`, the value `count` picks one.
 *
 * @param {Phrase} phrase
 * @param {Record<string, string | number>} [values]
 */
export function t(phrase, values = {}) {
  const [one = '', many = one] = CATALOGUES[language.get()][phrase].split('|');
  return (values.count === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) =>
    (values[name] ?? '').toLocaleString(language.get()),
  );
}

/**
 * @param {string} name
 * @returns {name is Phrase}
 */
export const isPhrase = (name) => name in en;
