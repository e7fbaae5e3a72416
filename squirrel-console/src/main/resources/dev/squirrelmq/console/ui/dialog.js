import { html, useId, useLayoutEffect, useRef, useState } from '../libraries.js';
import { cell } from '../core/cell.js';
import { t } from '../text/translate.js';
import { Button } from './button.js';
import { ChangeButton } from './change-button.js';
import { Notice } from './content.js';
import { valuesOf } from './form-values.js';

const current = cell(/** @type {Html} */ (null));

/** @param {Html} dialog */
export const openDialog = (dialog) => current.set(dialog);

export const closeDialog = () => current.set(null);

addEventListener('hashchange', closeDialog);

/**
 * Opens a dialog that changes something, so a viewer is not offered it.
 *
 * @param {{ dialog: Html }} props and those of a Button
 */
export function DialogButton({ dialog, ...button }) {
  return html`<${ChangeButton} ...${button} onClick=${() => openDialog(dialog)} />`;
}

export function DialogHost() {
  useLayoutEffect(() => closeDialog, []);
  return current.use();
}

/**
 * The browser's own modal dialog, which keeps the focus inside, closes on Escape and hands the focus back.
 *
 * @param {{ title: string, wide?: boolean, children: Html }} props
 */
export function Dialog({ title, wide, children }) {
  const heading = useId();
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    /** @type {HTMLElement | null | undefined} */
    const first = dialog?.querySelector('input, textarea, footer button');
    first?.focus();
    return () => dialog?.close();
  }, []);
  // A dialog that was replaced by the next one reports its closing too.
  const escaped = () => element.current && closeDialog();
  return html`
    <dialog ref=${element} class=${wide ? 'wide' : ''} aria-labelledby=${heading} onClose=${escaped}>
      <header>
        <h2 id=${heading}>${title}</h2>
        <${Button} kind="plain" icon="close" label=${t('action.close')} onClick=${closeDialog} />
      </header>
      ${children}
    </dialog>
  `;
}

/**
 * A dialog that stays open, with all that was typed, until its action has succeeded.
 *
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.action the submit button's text
 * @param {string} [props.dismiss] the other button's text
 * @param {(values: Values) => Promise<Html | void>} props.onSubmit may give the dialog to show next
 * @param {(values: Values) => void} [props.onChange]
 * @param {boolean} [props.danger]
 * @param {boolean} [props.disabled]
 * @param {boolean} [props.wide]
 * @param {Html} props.children
 */
export function FormDialog({ title, action, dismiss, onSubmit, onChange, danger, disabled, wide, children }) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState('');
  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    setError('');
    const opened = current.get();
    try {
      const next = await onSubmit(valuesOf(event));
      if (next || current.get() === opened) current.set(next ?? null);
    } catch (failure) {
      setError(/** @type {Error} */ (failure).message);
    } finally {
      setBusy(false);
    }
  }
  return html`
    <${Dialog} title=${title} wide=${wide}>
      <form onSubmit=${submit} onInput=${(/** @type {Event} */ event) => onChange?.(valuesOf(event))}>
        <div class="dialog-body">${children}</div>
        ${error && html`<${Notice} tone="bad">${error}<//>`}
        <footer>
          <${Button} onClick=${closeDialog}>${dismiss ?? t('action.cancel')}<//>
          <button class="button ${danger ? 'danger' : ''} primary" aria-busy=${busy} disabled=${disabled}>
            ${action}
          </button>
        </footer>
      </form>
    <//>
  `;
}
