import { html } from '../libraries.js';
import { change } from '../core/api.js';
import { t } from '../text/translate.js';
import { ChangeButton } from '../ui/change-button.js';
import { Badge } from '../ui/content.js';
import { Exact, Relative } from '../ui/time.js';
import { toast } from '../ui/toast.js';

/**
 * A schedule's expression and its next runs, which are in the browser's time zone.
 *
 * @param {{ source: Api.ScheduleSource }} props
 */
export function ScheduleSummary({ source: { cron, zone, paused, next } }) {
  return html`
    <div class="stack">
      <span><code>${cron}</code> ${zone} ${paused && html`<${Badge} tone="warn">${t('status.paused')}<//>`}</span>
      ${
        next[0] &&
        html`
          <details>
            <summary>${t('cron.next')} <${Relative} at=${next[0]} /></summary>
            ${next.map((at) => html`<div><${Exact} at=${at} /></div>`)}
            <small>${t('cron.localTimes')}</small>
          </details>
        `
      }
    </div>
  `;
}

/** @param {{ source: Api.ScheduleSource }} props */
export function ScheduleActions({ source: { name, paused } }) {
  const toggle = paused ? 'resume' : 'pause';

  /** @param {'pause' | 'resume' | 'run'} action */
  async function perform(action) {
    await change('POST', `sources/${name}/${action}`);
    toast(t(`cron.${action}Done`, { name }));
  }
  return html`
    <${ChangeButton} kind="small" onClick=${() => perform('run')}>${t('cron.run')}<//>
    <${ChangeButton} kind="small" onClick=${() => perform(toggle)}>${t(`action.${toggle}`)}<//>
  `;
}
