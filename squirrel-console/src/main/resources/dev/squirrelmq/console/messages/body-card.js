import { html, useMemo, useState } from '../libraries.js';
import { request } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { bytes } from '../text/format.js';
import { isJson, layOut } from '../text/pretty-json.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Card, whenLoaded } from '../ui/content.js';

/** A body can have 15 MiB, and drawing all of it would freeze the tab. */
const SHOWN_CHARACTERS = 100_000;
const SHOWN_BYTES = 1024;
const BYTES_PER_LINE = 8;

/** @param {{ message: Api.Trace }} props */
export function BodyCard({ message: { id, size } }) {
  const [raw, setRaw] = useState(false);
  const loading = useLoad(async (signal) => {
    const content = await (await request('GET', `messages/${id}/body`, { signal })).arrayBuffer();
    const text = decode(content);
    return { content, text, json: text !== undefined && isJson(text) };
  }, id);
  const body = loading.data;
  const view = useMemo(() => {
    if (body?.text === undefined) return body && hexadecimal(body.content);
    return body.json && !raw
      ? coloured(body.text)
      : { shown: body.text.slice(0, SHOWN_CHARACTERS), cut: body.text.length > SHOWN_CHARACTERS };
  }, [body, raw]);

  const actions =
    body &&
    html`
      ${
        body.json &&
        html`<${Button} kind="small" onClick=${() => setRaw(!raw)}>${t(raw ? 'body.pretty' : 'body.raw')}<//>`
      }
      <${Button} kind="small" icon="download" label=${t('body.download')} onClick=${() => download(body.content, id)} />
    `;
  return html`
    <${Card}
      title=${html`
        ${t('message.body')}
        <span class="muted">${bytes(size)}</span>
      `}
      actions=${actions}
    >
      ${whenLoaded(
        loading,
        ({ text }) => html`
          ${size > 0 && html`<pre class="body" tabindex="0" aria-label=${t('message.body')}>${view?.shown}</pre>`}
          ${size === 0 && html`<p class="padded muted">${t('body.empty')}</p>`}
          ${text === undefined && html`<p class="padded muted">${t('body.binary')}</p>`}
          ${view?.cut && html`<p class="padded muted">${t('body.cut')}</p>`}
        `,
      )}
    <//>
  `;
}

/** @param {ArrayBuffer} content */
function decode(content) {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(content);
  } catch {
    return undefined;
  }
}

/** @param {string} json */
function coloured(json) {
  const shown = [];
  let room = SHOWN_CHARACTERS;
  for (const { text, kind } of layOut(json)) {
    const fitting = text.slice(0, room);
    shown.push(kind ? html`<span class=${kind}>${fitting}</span>` : fitting);
    room -= text.length;
    if (room < 0) break;
  }
  return { shown, cut: room < 0 };
}

/** @param {ArrayBuffer} content */
function hexadecimal(content) {
  const pairs = [...new Uint8Array(content.slice(0, SHOWN_BYTES))].map(
    (byte, index) => byte.toString(16).padStart(2, '0') + ((index + 1) % BYTES_PER_LINE ? ' ' : '  '),
  );
  return { shown: pairs.join(''), cut: content.byteLength > SHOWN_BYTES };
}

/**
 * @param {ArrayBuffer} content
 * @param {string} id
 */
function download(content, id) {
  // Never under the publisher's content type: a page opened from this address could read the token.
  const address = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: address, download: `message-${id}` }).click();
  URL.revokeObjectURL(address);
}
