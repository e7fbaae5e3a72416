import { html, useState } from '../libraries.js';
import { Icon } from './icon.js';
import { toast } from './toast.js';

/**
 * A button that ignores a double click and clicks while its action runs, and reports the action's failure.
 *
 * @param {object} props
 * @param {() => unknown} props.onClick
 * @param {string} [props.kind] any of primary, danger, plain and small
 * @param {import('./icon.js').IconName} [props.icon]
 * @param {string} [props.label] for a button that shows only its icon
 * @param {boolean} [props.disabled]
 * @param {Html} [props.children]
 */
export function Button({ onClick, kind = '', icon, label, disabled, children }) {
  const [busy, setBusy] = useState(false);
  /** @param {MouseEvent} event */
  async function run({ detail: clicks }) {
    // By the second click, Pause may have become Resume, or another row may have moved under the pointer.
    if (busy || clicks > 1) return;
    setBusy(true);
    try {
      await onClick();
    } catch (error) {
      toast(/** @type {Error} */ (error).message, 'bad');
    } finally {
      setBusy(false);
    }
  }
  return html`
    <button
      type="button"
      class="button ${kind}"
      aria-label=${label}
      title=${label}
      aria-busy=${busy}
      disabled=${disabled}
      onClick=${run}
    >
      ${icon && html`<${Icon} name=${icon} />`}${children}
    </button>
  `;
}
