import { createContext, useContext, useState } from '../libraries.js';

/**
 * What a dialog's form tells its fields.
 *
 * @typedef {object} Form
 * @property {Map<string, string>} drafts what the user has entered by name, also in fields that are now hidden
 * @property {{ name: string, text: string }} [refused] the field whose value was refused, and why
 */

export const FormContext = createContext(/** @type {Form} */ ({ drafts: new Map() }));

/**
 * What was entered in a field before another choice took it off the form. An unticked box has an empty draft.
 *
 * @param {string} [name]
 */
export function useDraft(name = '') {
  const { drafts } = useContext(FormContext);
  return useState(() => drafts.get(name))[0];
}

/** @param {string} [name] */
export function useRefusal(name) {
  const { refused } = useContext(FormContext);
  return refused && refused.name === name ? refused.text : undefined;
}
