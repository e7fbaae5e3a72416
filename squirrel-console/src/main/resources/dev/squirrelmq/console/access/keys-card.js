import { html } from '../libraries.js';
import { ChangesButton } from '../audit/latest-changes.js';
import { everything } from '../core/lists.js';
import { SLOW, useLoad } from '../core/load.js';
import { useParameter } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { rate } from '../text/format.js';
import { t } from '../text/translate.js';
import { Card, Chips, Empty, whenLoaded } from '../ui/content.js';
import { DeleteDialog } from '../ui/delete-dialog.js';
import { DialogButton } from '../ui/dialog.js';
import { FilterBox } from '../ui/filter-box.js';
import { useFirst } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { EditKeyDialog, RotateKeyDialog } from './key-dialogs.js';

export function KeysCard() {
  const { app } = useIdentity();
  const empty = html`<${Empty} icon="key" title=${t('keys.none')} text=${t('keys.noneText')} />`;
  /** @type {import('../core/load.js').Loading<Api.Key[]>} */
  const keys = useLoad((signal) => everything('keys', signal), 'keys', SLOW);
  const wanted = useParameter('key')[0].trim().toLowerCase();
  const found = (keys.data ?? []).filter(({ name, publish, subscribe, tenants }) =>
    [name, ...publish, ...subscribe, ...(tenants ?? [])].some((part) => part.toLowerCase().includes(wanted)),
  );
  const [shown, more] = useFirst(found);
  const list = () => html`
    <div class="toolbar"><${FilterBox} parameter="key" label=${t('keys.filter')} /></div>
    ${shown.length ? keyTable(shown) : html`<${Empty} icon="search" title=${t('keys.noMatch')} />`} ${more}
  `;
  return html`<${Card} title=${t('keys.inApp', { app })}
    >${whenLoaded(keys, (all) => (all.length ? list() : empty))}<//
  >`;
}

/**
 * @param {string[]} allowed
 * @param {number} [most]
 */
export function patterns(allowed, most) {
  return allowed.length
    ? html`<${Chips} items=${allowed} most=${most} />`
    : html`<span class="muted">${t('key.nothing')}</span>`;
}

/** @param {Api.Key[]} keys */
function keyTable(keys) {
  const any = html`<span class="muted">${t('key.any')}</span>`;
  /** @param {'publish' | 'subscribe' | 'tenants'} field */
  const allowance = (field) => ({
    label: t(`key.${field}`),
    cell: (/** @type {Api.Key} */ key) => {
      if (key.role === 'owner' || !key[field]) return any;
      return patterns(key.role === 'viewer' ? [] : key[field], 3);
    },
  });
  return table(keys, ({ name }) => name, [
    {
      label: t('column.name'),
      kind: 'main',
      cell: ({ name, role, bodies, filter, transform }) => html`
        ${name}
        <small>${t(`role.${role}`)}</small>
        ${bodies === false && html`<small>${t('key.withoutBodies')}</small>`}
        ${(filter || transform) && html`<small>${t('expression.set')}</small>`}
      `,
    },
    allowance('publish'),
    allowance('subscribe'),
    allowance('tenants'),
    { label: t('key.limit'), kind: 'figure', cell: ({ ratePerSecond }) => (ratePerSecond ? rate(ratePerSecond) : '–') },
    {
      label: t('column.actions'),
      kind: 'actions',
      cell: (key) => html`
        <${ChangesButton} kind="key" name=${key.name} />
        <${DialogButton} kind="small" dialog=${html`<${EditKeyDialog} edited=${key} />`}> ${t('action.edit')} <//>
        <${DialogButton} kind="small" dialog=${html`<${RotateKeyDialog} name=${key.name} />`}>
          ${t('action.rotate')}
        <//>
        <${DialogButton} kind="small danger" dialog=${html`<${DeleteDialog} collection="keys" name=${key.name} />`}>
          ${t('action.delete')}
        <//>
      `,
    },
  ]);
}
