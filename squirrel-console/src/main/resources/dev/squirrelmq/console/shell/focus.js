/**
 * A browser drops the focus to the top of the page when the focused control goes away. This hands it to the control
 * that took its id, or else to the page's content.
 */
export function keepFocus() {
  /** @type {Element | null} */
  let last = null;
  addEventListener('focusin', ({ target }) => {
    if (target instanceof Element) last = target;
  });
  new MutationObserver(() => {
    if (!last || last.isConnected || document.activeElement !== document.body) return;
    /** @type {HTMLElement | null} */
    const heir =
      document.querySelector('dialog[open]') ??
      document.getElementById(last.id) ??
      document.querySelector('main[tabindex]');
    heir?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
