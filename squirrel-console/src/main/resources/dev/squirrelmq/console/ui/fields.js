import { html, useId, useLayoutEffect } from '../libraries.js';
import { t } from '../text/translate.js';
import { useDraft, useRefusal } from './form-context.js';

/** Without a limit, a browser takes years of up to six digits. */
const LAST_TIME = '9999-12-31T00:00:00';

/**
 * A labelled input. It keeps its own text, which the form reads when it is submitted.
 *
 * @param {object} props
 * @param {string} props.name
 * @param {string} props.label
 * @param {string | number | null} [props.value] at first
 * @param {string} [props.hint]
 * @param {string} [props.type]
 * @param {number} [props.rows] makes it a text area
 * @param {[string, string][]} [props.options] values and their texts; makes it a drop-down list
 */
export function Field({ label, value: initial, hint, type = 'text', rows, options, ...attributes }) {
  const id = useId();
  const value = useDraft(attributes.name) ?? initial;
  const refusal = useRefusal(attributes.name);
  const shared = {
    id,
    'aria-describedby': refusal ? `${id}-refusal` : hint && `${id}-hint`,
    'aria-invalid': Boolean(refusal),
    autocomplete: 'off',
    ...attributes,
  };
  const typed = { ...shared, defaultValue: String(value ?? ''), spellcheck: false, autocapitalize: 'off' };
  const step = { number: 'any', 'datetime-local': 1 }[type];
  const max = type === 'datetime-local' ? LAST_TIME : undefined;

  function control() {
    if (rows) return html`<textarea rows=${rows} ...${typed} />`;
    if (!options) return html`<input type=${type} step=${step} max=${max} ...${typed} />`;
    return html`
      <select ...${shared}>
        ${options.map(([option, text]) => html`<option value=${option} selected=${option === value}>${text}</option>`)}
      </select>
    `;
  }
  return html`
    <div class="field">
      <label class="label" for=${id}>${label}</label>
      ${control()} ${refusal && html`<small class="refusal" id="${id}-refusal" role="alert">${refusal}</small>`}
      ${hint && html`<small id="${id}-hint">${hint}</small>`}
    </div>
  `;
}

/** @param {{ name: string, label: string, checked?: boolean, required?: boolean }} props */
export function Check({ name, label, checked, required }) {
  const draft = useDraft(name);
  return html`
    <label class="check">
      <input
        type="checkbox"
        name=${name}
        required=${required}
        defaultChecked=${draft === undefined ? checked : Boolean(draft)}
      />
      ${label}
    </label>
  `;
}

/** @param {{ placeholder: string }} props */
export function NameField({ placeholder }) {
  return html`
    <${Field}
      name="name"
      required
      label=${t('column.name')}
      placeholder=${placeholder}
      pattern="\\s*[A-Za-z0-9][A-Za-z0-9._\\-]{0,99}\\s*"
      title=${t('form.nameRule')}
    />
  `;
}

/**
 * One of a few, all in sight. With a name it is a form's field, and shows its label.
 *
 * @param {object} props
 * @param {string} props.label
 * @param {[string, string][]} props.options values and their texts
 * @param {string} props.value
 * @param {(value: string) => void} props.onChange
 * @param {string} [props.name]
 * @param {string} [props.hint]
 */
export function Choice({ label, options, value, onChange, name, hint }) {
  const group = useId();
  const draft = useDraft(name);
  useLayoutEffect(() => {
    if (draft) onChange(draft);
  }, []);
  return html`
    <div class="field">
      ${name && html`<span class="label">${label}</span>`}
      <div class="choice" role="radiogroup" aria-label=${label}>
        ${options.map(
          ([option, text]) => html`
            <label>
              <input
                type="radio"
                name=${name ?? group}
                value=${option}
                checked=${option === value}
                onInput=${() => onChange(option)}
              />
              ${text}
            </label>
          `,
        )}
      </div>
      ${hint && html`<small>${hint}</small>`}
    </div>
  `;
}

/**
 * Fields that most people can leave alone.
 *
 * @param {{ title: string, open?: boolean, children: Html }} props
 */
export function Fold({ title, open, children }) {
  return html`
    <details class="fold" open=${open}>
      <summary>${title}</summary>
      <div class="stack">${children}</div>
    </details>
  `;
}
