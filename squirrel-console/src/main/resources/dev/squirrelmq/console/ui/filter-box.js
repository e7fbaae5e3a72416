import { html } from '../libraries.js';
import { useParameter } from '../core/route.js';
import { typedIn } from './form-values.js';

/**
 * An input that narrows a page while the user types. Its text is a parameter of the address.
 *
 * @param {{ parameter: string, label: string, placeholder?: string, labelled?: boolean }} props
 */
export function FilterBox({ parameter, label, placeholder, labelled }) {
  const [text, setText] = useParameter(parameter);
  const id = `filter-${parameter}`;
  const input = html`
    <input
      id=${id}
      type="search"
      aria-label=${label}
      placeholder=${labelled ? placeholder : label}
      value=${text}
      onInput=${(/** @type {Event} */ event) => setText(typedIn(event))}
      autocomplete="off"
      autocapitalize="off"
      spellcheck=${false}
    />
  `;
  return labelled ? html`<div class="field"><label class="label" for=${id}>${label}</label>${input}</div>` : input;
}
