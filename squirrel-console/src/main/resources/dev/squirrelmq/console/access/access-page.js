import { html } from '../libraries.js';
import { firstCall, nodeUrl } from '../core/curl.js';
import { useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { Card, Facts, Heading } from '../ui/content.js';
import { Copyable } from '../ui/copyable.js';
import { DialogButton } from '../ui/dialog.js';
import { AppsCard } from './apps-card.js';
import { OnboardDialog } from './key-dialogs.js';
import { KeysCard, patterns } from './keys-card.js';

export function AccessPage() {
  const { admin, seesWholeApp } = useIdentity();
  if (!seesWholeApp) return html`<${OwnAccess} />`;
  return html`
    <${Heading} title=${t(admin ? 'access.title' : 'keys.title')} lead=${t('access.lead')}>
      <${DialogButton} kind="primary" icon="plus" dialog=${html`<${OnboardDialog} />`}> ${t('onboard.title')} <//>
    <//>
    <${KeysCard} />
    ${admin && html`<${AppsCard} />`}
  `;
}

/** What a partner may do, and how to start. */
function OwnAccess() {
  const { app, key, permissions } = useIdentity();
  const pairs = [
    [t('app.label'), app],
    [t('key.label'), key],
    [t('key.publish'), patterns(permissions.publish)],
    [t('key.subscribe'), patterns(permissions.subscribe)],
    [t('key.tenants'), permissions.tenants ? patterns(permissions.tenants) : t('key.any')],
    [t('key.ratePerSecond'), permissions.ratePerSecond ?? t('form.noLimit')],
    [t('key.keepFor'), permissions.keepFor],
  ];
  return html`
    <${Heading} title=${t('portal.title')} lead=${t('portal.lead')} />
    <${Card} padded><${Facts} pairs=${pairs} /><//>
    <${Card}
      title=${t('key.firstCall')}
      padded
      actions=${html`<a class="button small" href="${nodeUrl}openapi.json">OpenAPI</a>`}
    >
      <p class="muted">${t('overview.firstCall')}</p>
      <${Copyable} text=${firstCall(permissions, {})} />
    <//>
  `;
}
