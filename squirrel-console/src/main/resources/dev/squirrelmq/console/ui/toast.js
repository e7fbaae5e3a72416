import { html, useEffect } from '../libraries.js';
import { cell } from '../core/cell.js';
import { t } from '../text/translate.js';
import { Icon } from './icon.js';

const SHOWN_MILLIS = 5000;

const current = cell(/** @type {{ text: string, tone: Tone } | null} */ (null));

/**
 * Says how an action ended. Bad news stays until it is dismissed.
 *
 * @param {string} text
 * @param {Tone} [tone]
 */
export function toast(text, tone = 'good') {
  current.set({ text, tone });
}

export function Toast() {
  const shown = current.use();
  useEffect(() => {
    if (!shown || shown.tone === 'bad') return undefined;
    const timer = setTimeout(() => current.set(null), SHOWN_MILLIS);
    return () => clearTimeout(timer);
  }, [shown]);
  useEffect(() => () => current.set(null), []);

  return html`
    <div role="status">
      ${
        shown &&
        html`
          <div class="toast ${shown.tone}">
            <${Icon} name=${shown.tone === 'good' ? 'check' : 'alert'} />
            <span>${shown.text}</span>
            <button class="button plain" aria-label=${t('action.close')} onClick=${() => current.set(null)}>
              <${Icon} name="close" />
            </button>
          </div>
        `
      }
    </div>
  `;
}
