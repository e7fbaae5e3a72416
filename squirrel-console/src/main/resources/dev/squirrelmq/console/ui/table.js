import { html } from '../libraries.js';

/**
 * @template T
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: T) => Html} cell
 * @property {'main' | 'figure' | 'actions' | 'tick'} [kind]
 */

/**
 * A table, which at phone width becomes a list with each value beside its column's label.
 *
 * @template T
 * @param {T[]} rows
 * @param {(row: T) => string} keyOf
 * @param {(Column<T> | false)[]} offered
 */
export function table(rows, keyOf, offered) {
  const columns = offered.filter((column) => column !== false);
  return html`
    <div class="table">
      <table>
        <thead>
          <tr>
            ${columns.map(({ label, kind }) => html`<th class=${kind}><span>${label}</span></th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) => html`
              <tr key=${keyOf(row)}>
                ${columns.map(({ label, kind, cell }) => html`<td class=${kind} data-label=${label}>${cell(row)}</td>`)}
              </tr>
            `,
          )}
        </tbody>
      </table>
    </div>
  `;
}
