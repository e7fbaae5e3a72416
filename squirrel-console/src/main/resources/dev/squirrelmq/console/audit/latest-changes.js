import { html } from '../libraries.js';
import { get } from '../core/api.js';
import { LIVE, useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Card, Empty, whenLoaded } from '../ui/content.js';
import { Dialog, openDialog } from '../ui/dialog.js';
import { auditEntries } from './entries.js';

const LATEST = 5;

/** @typedef {{ kind: Api.AuditKind, name: string }} Subject */

/**
 * The latest changes of a resource that has a page.
 *
 * @param {Subject} subject
 */
export function ChangesCard({ kind, name }) {
  return (
    useIdentity().seesWholeApp && html`<${Card} title=${t('audit.changes')}><${Latest} kind=${kind} name=${name} /><//>`
  );
}

/**
 * The same for a resource that is a row of a table.
 *
 * @param {Subject} subject
 */
export function ChangesButton({ kind, name }) {
  const dialog = html`
    <${Dialog} title=${t('audit.changesOf', { name })} wide
      ><div class="dialog-body"><${Latest} kind=${kind} name=${name} /></div
    ><//>
  `;
  return html`<${Button} kind="small" onClick=${() => openDialog(dialog)}>${t('audit.changes')}<//>`;
}

/** @param {Subject} subject */
function Latest({ kind, name }) {
  // An app's changes are in its own trail, whichever app is on screen.
  const inApp = kind === 'app' ? { app: name } : {};
  /** @type {import('../core/load.js').Loading<Api.Page<Api.AuditEntry>>} */
  const loading = useLoad(
    (signal) => get('audit', { query: { kind, name, limit: LATEST }, signal, ...inApp }),
    [kind, name],
    5 * LIVE,
  );
  const seeAll = html`
    <footer class="pager">
      <a class="button small" href=${href('audit', { kind, name, ...inApp })}>${t('list.seeAll')}</a>
    </footer>
  `;
  return whenLoaded(loading, ({ items, next }) =>
    items.length
      ? html`${auditEntries(items)}${next && seeAll}`
      : html`<${Empty} icon="list" title=${t('audit.none')} />`,
  );
}
