import { html } from '../libraries.js';
import { change } from '../core/api.js';
import { t } from '../text/translate.js';
import { ChangeButton } from '../ui/change-button.js';
import { toast } from '../ui/toast.js';

/** @param {{ subscription: Api.Subscription, kind?: string }} props */
export function PauseButton({ subscription: { name, paused }, kind }) {
  const action = paused ? 'resume' : 'pause';
  async function run() {
    await change('POST', `subscriptions/${name}/${action}`);
    toast(t(`subscription.${action}Done`, { name }));
  }
  return html`
    <${ChangeButton} kind=${kind} icon=${paused ? 'play' : 'pause'} onClick=${run}>${t(`action.${action}`)}<//>
  `;
}
