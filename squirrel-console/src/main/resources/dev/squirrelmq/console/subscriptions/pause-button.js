import { html } from '../libraries.js';
import { change } from '../core/api.js';
import { t } from '../text/translate.js';
import { ChangeButton } from '../ui/change-button.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { toast } from '../ui/toast.js';
import { targetText } from './target.js';

/** @param {{ subscription: Api.Subscription, kind?: string }} props */
export function PauseButton({ subscription: { name, paused, pauseReason, target }, kind }) {
  const action = paused ? 'resume' : 'pause';
  async function run() {
    await change('POST', `subscriptions/${name}/${action}`);
    toast(t(`subscription.${action}Done`, { name }));
  }
  if (pauseReason === 'key-deleted') {
    const dialog = html`
      <${FormDialog} title=${t('subscription.resumeAsk', { name })} action=${t('action.resume')} danger onSubmit=${run}>
        <p>${t('subscription.key-deleted')}</p>
        <p>${t('subscription.resumeRisk', { target: targetText(target) })}</p>
      <//>
    `;
    return html`<${DialogButton} kind=${kind} icon="play" dialog=${dialog}>${t('action.resume')}<//>`;
  }
  return html`
    <${ChangeButton} kind=${kind} icon=${paused ? 'play' : 'pause'} onClick=${run}>${t(`action.${action}`)}<//>
  `;
}
