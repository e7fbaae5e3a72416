import { html } from '../libraries.js';
import { cell } from '../core/cell.js';
import { relative, timestamp } from '../text/format.js';

const seconds = cell(0);
setInterval(() => seconds.set(seconds.get() + 1), 1000);

/**
 * How long ago or ahead an instant is, kept up to date.
 *
 * @param {{ at: string }} props
 */
export function Relative({ at }) {
  seconds.use();
  return html`<time datetime=${at} title=${timestamp(at)}>${relative(at, Date.now())}</time>`;
}

/** @param {{ at: string }} props */
export function Exact({ at }) {
  return html`<time datetime=${at} title=${at}>${timestamp(at)}</time>`;
}
