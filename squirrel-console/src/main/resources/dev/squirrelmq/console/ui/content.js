import { html, useEffect } from '../libraries.js';
import { t } from '../text/translate.js';
import { Button } from './button.js';
import { Icon } from './icon.js';

/**
 * A page's title, with its actions as children.
 *
 * @param {{ title: string, lead?: Html, badge?: Html, back?: [string, string], children?: Html }} props
 */
export function Heading({ title, lead, badge, back, children }) {
  useEffect(() => {
    document.title = `${title} · Squirrel`;
  }, [title]);
  return html`
    <header class="heading">
      <div>
        ${
          back &&
          html`
            <a class="back" href=${back[0]}>
              <${Icon} name="back" />
              ${back[1]}
            </a>
          `
        }
        <div class="row">
          <h1>${title}</h1>
          ${badge}
        </div>
        ${lead && html`<p class="muted">${lead}</p>`}
      </div>
      <div class="row">${children}</div>
    </header>
  `;
}

/** @param {{ title?: Html, actions?: Html, padded?: boolean, children: Html }} props */
export function Card({ title, actions, padded, children }) {
  return html`
    <section class="card">
      ${
        title &&
        html`
          <header>
            <h2>${title}</h2>
            <div class="row">${actions}</div>
          </header>
        `
      }
      ${padded ? html`<div class="padded stack">${children}</div>` : children}
    </section>
  `;
}

/** @param {{ tone: Tone, children: Html }} props */
export function Badge({ tone, children }) {
  return html`<span class="badge ${tone}">${children}</span>`;
}

/** @param {{ tone: Tone, icon?: import('./icon.js').IconName, action?: Html, children: Html }} props */
export function Notice({ tone, icon = 'alert', action, children }) {
  return html`
    <div class="notice ${tone}" role=${tone === 'bad' ? 'alert' : undefined}>
      <${Icon} name=${icon} />
      <div>${children}</div>
      ${action}
    </div>
  `;
}

/** @param {{ icon: import('./icon.js').IconName, title: string, text?: string, children?: Html }} props */
export function Empty({ icon, title, text, children }) {
  return html`
    <div class="empty">
      <${Icon} name=${icon} />
      <strong>${title}</strong>
      ${text && html`<p class="muted">${text}</p>`}${children}
    </div>
  `;
}

/**
 * Names and values. A pair without a value is left out.
 *
 * @param {{ pairs: [string, Html][] }} props
 */
export function Facts({ pairs }) {
  return html`
    <dl class="facts">
      ${pairs.map(
        ([name, value]) =>
          (value || value === 0) &&
          html`
            <div>
              <dt>${name}</dt>
              <dd>${value}</dd>
            </div>
          `,
      )}
    </dl>
  `;
}

/**
 * Cuts a long text in the middle, since keys and patterns often differ only at their end.
 *
 * @param {{ text: string, kept?: number }} props how many characters of the end are always shown
 */
export function Shortened({ text, kept = 8 }) {
  const characters = [...text];
  const tail = characters.splice(-kept).join('');
  return html`<code class="shortened" title=${text}><span class="clipped">${characters.join('')}</span>${tail}</code>`;
}

/** @param {{ items: string[], most?: number }} props */
export function Chips({ items, most = items.length }) {
  return html`
    <span class="chips">
      ${items.slice(0, most).map((item) => html`<code class="chip">${item || '""'}</code>`)}
      ${items.length > most && html`<span class="muted">+${items.length - most}</span>`}
    </span>
  `;
}

/**
 * Shows data once it is there, and until then that it is loading or why it failed.
 *
 * @template T
 * @param {import('../core/load.js').Loading<T>} loading
 * @param {(data: T) => Html} view
 */
export function whenLoaded({ data, error, reload }, view) {
  const retry = html`<${Button} kind="small" onClick=${reload}>${t('action.tryAgain')}<//>`;
  return html`
    ${error && html`<${Notice} tone="bad" action=${retry}>${error.message}<//>`}
    ${data === undefined ? !error && html`<p class="loading">${t('list.loading')}</p>` : view(data)}
  `;
}
