import { html, useRef, useState } from '../libraries.js';
import { t } from '../text/translate.js';
import { Button } from './button.js';

const CONFIRMED_MILLIS = 1500;

/** @param {{ text: string, label?: string, inline?: boolean }} props */
export function Copyable({ text, label, inline }) {
  const [copied, setCopied] = useState(false);
  const shown = useRef(/** @type {HTMLElement | null} */ (null));
  async function copy() {
    if (isSecureContext) {
      await navigator.clipboard.writeText(text);
    } else if (shown.current) {
      // A page served over plain HTTP has no clipboard API.
      getSelection()?.selectAllChildren(shown.current);
      document.execCommand('copy');
    }
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMED_MILLIS);
  }
  return html`
    <div class="field" role=${label && 'group'} aria-label=${label}>
      ${label && html`<span class="label">${label}</span>`}
      <div class="copyable ${inline ? '' : 'block'}">
        <code ref=${shown}>${text}</code>
        <${Button}
          kind="plain small"
          icon=${copied ? 'check' : 'copy'}
          label=${t(copied ? 'action.copied' : 'action.copy')}
          onClick=${copy}
        />
      </div>
    </div>
  `;
}
