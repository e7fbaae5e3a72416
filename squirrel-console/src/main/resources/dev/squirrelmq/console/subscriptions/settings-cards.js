import { html, useState } from '../libraries.js';
import { change } from '../core/api.js';
import { curl } from '../core/curl.js';
import { go, route } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { millisOf } from '../text/format.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { ChangeButton } from '../ui/change-button.js';
import { Card, Chips, Facts } from '../ui/content.js';
import { Copyable } from '../ui/copyable.js';
import { DeleteDialog } from '../ui/delete-dialog.js';
import { DialogButton, openDialog } from '../ui/dialog.js';
import { headerLines } from '../ui/form-values.js';
import { RotateDialog } from '../ui/rotate-dialog.js';
import { toast } from '../ui/toast.js';
import { targetText } from './target.js';

/** @param {{ subscription: Api.Subscription }} props */
export function SettingsCard({ subscription }) {
  const { name, target, retry, filter } = subscription;
  const http = target.type === 'http' ? target : undefined;
  const firstWait = millisOf(retry.initialDelay) > millisOf(retry.maxDelay) ? retry.maxDelay : retry.initialDelay;
  const remove = () =>
    openDialog(
      html`<${DeleteDialog} collection="subscriptions" name=${name} onDeleted=${() => go('subscriptions')} />`,
    );
  /** @type {[string, Html][]} */
  const pairs = [
    [t('column.topics'), html`<${Chips} items=${subscription.topics} most=${50} />`],
    [t('target.label'), http?.url ?? targetText(target)],
    [t('target.headers'), Object.keys(http?.headers ?? {}).join(', ')],
    [t('credentials.auth'), http?.auth && t(`credentials.${http.auth.type}`)],
    [t('credentials.ca'), http?.tls?.ca && t('credentials.given')],
    [t('credentials.cert'), http?.tls?.cert && t('credentials.given')],
    [t('target.timeout'), http?.timeout],
    [t('target.format'), http && (http.format === 'cloudevents' ? 'CloudEvents' : t('target.raw'))],
    [t('target.pointer'), http?.successWhen && html`<code>${http.successWhen.pointer}</code>`],
    [t('target.oneOf'), http?.successWhen?.oneOf.map((value) => JSON.stringify(value)).join(', ')],
    [t('settings.retry'), t('settings.retrySummary', { ...retry, initialDelay: firstWait, count: retry.maxAttempts })],
    [t('settings.multiplier'), retry.maxAttempts > 1 && retry.multiplier],
    [t('settings.onDead'), t(`settings.onDead.${subscription.onDead}`)],
    [t('settings.concurrency'), http && subscription.concurrency],
    [t('settings.ratePerSecond'), subscription.ratePerSecond],
    [t('settings.filterTenant'), filter?.tenant],
    [t('settings.filterHeaders'), headerLines(filter?.headers)],
    [t('expression.when'), filter?.when && html`<code>${filter.when}</code>`],
    [t('expression.transform'), subscription.transform && html`<code>${subscription.transform}</code>`],
    [t('settings.ttl'), subscription.ttl],
    [t('settings.maxBacklog'), subscription.maxBacklog],
    [t('settings.deadLetterTopic'), subscription.deadLetterTopic],
    [t('settings.expiresAfterIdle'), subscription.expiresAfterIdle],
    [t('settings.alertAfter'), subscription.alertAfter],
    [t('settings.owner'), subscription.owner],
  ];
  return html`
    <${Card}
      title=${t('settings.title')}
      padded
      actions=${html`<${ChangeButton} kind="small danger" onClick=${remove}>${t('action.delete')}<//>`}
    >
      <${Facts} pairs=${pairs} />
    <//>
  `;
}

/**
 * What the receiving side needs: the secret that signs its pushes, or the call that pulls.
 *
 * @param {{ subscription: Api.Subscription }} props
 */
export function ReceivingCard({ subscription: { name, target, secret } }) {
  const [revealed, setRevealed] = useState(false);
  if (useIdentity().viewer) return null;
  if (target.type === 'pull') {
    const headers = { 'Squirrel-App': route.get().query.app };
    return html`
      <${Card} title=${t('subscription.howToPull')} padded>
        <${Copyable} text=${curl(`subscriptions/${name}/pull`, { headers, body: '{"max": 10, "wait": "20s"}' })} />
      <//>
    `;
  }
  if (!secret) return null;
  const actions = html`
    <${Button} kind="small" onClick=${() => setRevealed(!revealed)}>${t(revealed ? 'action.hide' : 'action.show')}<//>
    <${DialogButton} kind="small" dialog=${html`<${RotateSecretDialog} name=${name} />`}> ${t('action.rotate')} <//>
  `;
  return html`
    <${Card} title=${t('secret.title')} actions=${actions} padded>
      ${revealed && html`<${Copyable} text=${secret} />`}
      <p class="muted">${t('secret.text')}</p>
    <//>
  `;
}

/** @param {{ name: string }} props */
function RotateSecretDialog({ name }) {
  /** @param {object} body */
  async function rotate(body) {
    await change('POST', `subscriptions/${name}/rotate-secret`, { body });
    toast(t('secret.rotated', { name }));
  }
  return html`
    <${RotateDialog}
      path="subscriptions/${name}"
      title=${t('secret.rotate', { name })}
      grace="24h"
      hint=${t('secret.graceHint')}
      onRotate=${rotate}
    />
  `;
}
