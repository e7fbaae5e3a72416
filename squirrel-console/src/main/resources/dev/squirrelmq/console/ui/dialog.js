import { html, useId, useLayoutEffect, useRef, useState } from '../libraries.js';
import { cell } from '../core/cell.js';
import { formNames } from '../core/refusals.js';
import { t } from '../text/translate.js';
import { Button } from './button.js';
import { ChangeButton } from './change-button.js';
import { Notice } from './content.js';
import { FormContext } from './form-context.js';
import { valuesOf } from './form-values.js';
import { toast } from './toast.js';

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
 * @param {(values: Values) => void} [props.onChange] also gets what hidden fields hold
 * @param {boolean} [props.danger]
 * @param {boolean} [props.disabled]
 * @param {boolean} [props.wide]
 * @param {Html} props.children
 */
export function FormDialog({ title, action, dismiss, onSubmit, onChange, danger, disabled, wide, children }) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState(/** @type {{ name?: string, text: string } | null} */ (null));
  const [drafts] = useState(() => new Map());

  /** @param {Event} event */
  function noteInput(event) {
    const { name, value, type, checked } = /** @type {HTMLInputElement} */ (event.target);
    drafts.set(name, type === 'checkbox' && !checked ? '' : value);
    onChange?.({ ...Object.fromEntries(drafts), ...valuesOf(event) });
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    setFailure(null);
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const opened = current.get();
    try {
      const next = await onSubmit(valuesOf(event));
      if (next || current.get() === opened) current.set(next ?? null);
    } catch (error) {
      const { message: text, field } = /** @type {Error & { field?: string }} */ (error);
      if (current.get() === opened) setFailure({ text, name: focusField(form, field) });
      else toast(text, 'bad');
    } finally {
      setBusy(false);
    }
  }
  return html`
    <${Dialog} title=${title} wide=${wide}>
      <form onSubmit=${submit} onInput=${noteInput}>
        <div class="dialog-body">
          <${FormContext.Provider} value=${{ drafts, refused: failure?.name && failure }}>${children}<//>
        </div>
        ${failure && !failure.name && html`<${Notice} tone="bad">${failure.text}<//>`}
        <footer>
          ${busy && html`<small class="sent" role="status">${t('form.sent')}</small>`}
          <${Button} disabled=${busy} onClick=${closeDialog}>${dismiss ?? t('action.cancel')}<//>
          <button class="button ${danger ? 'danger' : ''} primary" aria-busy=${busy} disabled=${disabled}>
            ${action}
          </button>
        </footer>
      </form>
    <//>
  `;
}

/**
 * Brings the field that a refusal names into sight, and gives its name in the form, if the form has it.
 *
 * @param {HTMLFormElement} form
 * @param {string} [place]
 */
function focusField(form, place) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll('.field > [name]')]);
  const [control] = (place ? formNames(place) : []).flatMap((wanted) => controls.filter(({ name }) => name === wanted));
  control?.closest('details')?.setAttribute('open', '');
  control?.focus();
  control?.scrollIntoView({ block: 'center' });
  return control?.name;
}
