import { html, useEffect, useRef } from '../libraries.js';
import { reloadAll } from '../core/api.js';
import { go } from '../core/route.js';
import { t } from '../text/translate.js';
import { asText, valuesOf } from '../ui/form-values.js';
import { Icon } from '../ui/icon.js';

/** "Where is my message?", one key away on every page. */
export function SearchBox() {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function focusOnShortcut(event) {
      const typing = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
      if (event.ctrlKey || event.metaKey ? event.key === 'k' : event.key === '/' && !typing) {
        event.preventDefault();
        input.current?.focus();
        input.current?.select();
      }
    }
    addEventListener('keydown', focusOnShortcut);
    return () => removeEventListener('keydown', focusOnShortcut);
  }, []);

  /** @param {SubmitEvent} event */
  function search(event) {
    event.preventDefault();
    const q = asText(valuesOf(event).q);
    const before = location.hash;
    go(q ? 'search' : 'messages', { q });
    if (location.hash === before) reloadAll();
  }
  return html`
    <form class="search" role="search" onSubmit=${search}>
      <${Icon} name="search" />
      <input
        ref=${input}
        name="q"
        type="search"
        aria-label=${t('search.label')}
        aria-keyshortcuts="/"
        placeholder=${t('search.placeholder')}
        autocomplete="off"
        autocapitalize="off"
        spellcheck=${false}
      />
      <kbd aria-hidden="true">/</kbd>
    </form>
  `;
}
