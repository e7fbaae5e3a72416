import { html, useState } from '../libraries.js';
import { get, request } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { t } from '../text/translate.js';
import { Field } from './fields.js';
import { useDraft } from './form-context.js';
import { asText, typedIn } from './form-values.js';

/** An expression is tried when the typing has paused for this many milliseconds. */
const PAUSE = 250;

const LONGEST_RESULT = 2000;

/** @typedef {{ recent?: Api.Trace, asKey?: string }} Sample */

/**
 * The filter and the transform of a subscription or a key. Each is tried on a recent message while it is typed.
 *
 * @param {object} props
 * @param {{ filter?: { when?: string | null } | null, transform?: string | null }} [props.edited]
 * @param {string} [props.pattern] of the topics from which the recent message comes
 * @param {string} [props.asKey] a key whose own expressions apply first
 */
export function ExpressionFields({ edited, pattern, asKey }) {
  const { data: page } = useLoad(
    (signal) =>
      pause(signal).then(
        () =>
          /** @type {Promise<Api.Page<Api.Trace>>} */ (
            get('messages', { query: { topic: pattern, limit: 1 }, signal })
          ),
      ),
    pattern ?? '',
  );
  const sample = { recent: page?.items[0], asKey };
  return html`
    <${ExpressionField} name="when" value=${edited?.filter?.when} placeholder="data.amount > 100" ...${sample} />
    <${ExpressionField} name="transform" value=${edited?.transform} placeholder=${'{"id": data.id}'} ...${sample} />
  `;
}

/** @param {{ name: 'when' | 'transform', value?: string | null, placeholder: string } & Sample} props */
function ExpressionField({ name, value, placeholder, recent, asKey }) {
  const [source, setSource] = useState(asText(useDraft(name) ?? value ?? undefined));
  // Without a message, a sample still shows whether the expression compiles.
  const message = recent ? { messageId: recent.id } : { message: { data: {} } };
  const trial = { [name]: source, ...message, key: asKey };
  const { data: outcome, error } = useLoad(async (signal) => source && evaluate(trial, signal), trial);

  function report() {
    if (error) return html`<code class="error">${error.message}</code>`;
    if (!outcome) return null;
    if (!recent) return html`<small>${t('expression.noMessage')}</small>`;
    return html`
      <small>${t('expression.triedOn', { id: recent.id, topic: recent.topic })}</small>
      ${outcome.error ? html`<code class="error">${outcome.error}</code>` : html`<pre>${outcome.result}</pre>`}
    `;
  }
  return html`
    <${Field}
      name=${name}
      rows=${2}
      label=${t(`expression.${name}`)}
      hint=${t(`expression.${name}Hint`)}
      value=${value}
      placeholder=${placeholder}
      onInput=${(/** @type {Event} */ event) => setSource(asText(typedIn(event)))}
    />
    <div class="trial" role="status" aria-label=${t(`expression.${name}Result`)}>${report()}</div>
  `;
}

/**
 * The result is cut out of the reply's text, because parsing it would round 64-bit numbers.
 *
 * @param {object} trial
 * @param {AbortSignal} signal
 * @returns {Promise<{ result?: string, error?: string }>}
 */
async function evaluate(trial, signal) {
  await pause(signal);
  const text = await (await request('POST', 'expressions/try', { body: trial, signal })).text();
  const result = /^\{"result":(.*)\}$/s.exec(text)?.[1];
  if (result === undefined) return JSON.parse(text);
  return { result: result.length > LONGEST_RESULT ? `${result.slice(0, LONGEST_RESULT)}…` : result };
}

/** @param {AbortSignal} signal */
async function pause(signal) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  signal.throwIfAborted();
}
