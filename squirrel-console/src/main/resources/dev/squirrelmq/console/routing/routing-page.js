import { html, useState } from '../libraries.js';
import { get } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { useSubscriptions } from '../subscriptions/live.js';
import { NewSubscriptionButton } from '../subscriptions/subscription-dialog.js';
import { NoSubscriptions } from '../subscriptions/subscriptions-page.js';
import { mentioning } from '../subscriptions/target.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading, whenLoaded } from '../ui/content.js';
import { Field } from '../ui/fields.js';
import { typedIn } from '../ui/form-values.js';
import { useFirst } from '../ui/paging.js';
import { RoutingMap } from './map.js';

const ROWS_AT_A_TIME = 25;
const NAMED_RECEIVERS = 8;

export function RoutingPage() {
  return html`
    <${Heading} title=${t('routing.title')} lead=${t('routing.lead')}><${NewSubscriptionButton} /><//>
    ${whenLoaded(useSubscriptions(), (all) =>
      all.length ? html`<${Explorer} all=${all} />` : html`<${NoSubscriptions} />`,
    )}
  `;
}

/** @param {{ all: import('../subscriptions/live.js').Live[] }} props */
function Explorer({ all }) {
  const [typed, setTyped] = useState('');
  const [tenant, setTenant] = useState('');
  const [text, setText] = useState('');
  const topic = typed.trim();
  const { data: receivers, error } = useLoad(
    async (signal) => {
      if (!topic) return undefined;
      /** @type {{ subscriptions: string[] }} */
      const { subscriptions } = await get('routes', { query: { topic, tenant: tenant.trim() }, signal });
      return new Set(subscriptions);
    },
    [topic, tenant],
  );

  // Neighbours by topic keep the lines from crossing. Where not all fit, those that the topic reaches go first.
  const found = mentioning(all, text).toSorted(
    ({ topics: [a = ''] }, { topics: [b = ''] }) => Number(a > b) - Number(a < b),
  );
  if (receivers && found.length > ROWS_AT_A_TIME) {
    found.sort((a, b) => Number(receivers.has(b.name)) - Number(receivers.has(a.name)));
  }
  const [shown, more] = useFirst(found, ROWS_AT_A_TIME);

  /** @param {(value: string) => void} set */
  const into = (set) => (/** @type {Event} */ event) => set(typedIn(event));
  return html`
    <${Card}>
      <div class="filters three">
        <div class="field">
          <label class="label" for="probe">${t('routing.probe')}</label>
          <input
            id="probe"
            value=${typed}
            onInput=${into(setTyped)}
            placeholder=${t('routing.probeHint')}
            autocomplete="off"
            autocapitalize="off"
            spellcheck=${false}
          />
        </div>
        <${Field} name="tenant" label=${t('routing.tenant')} onInput=${into(setTenant)} />
        <${Field} name="text" type="search" label=${t('subscriptions.filter')} onInput=${into(setText)} />
        <p class="answer" role="status">${error?.message ?? (receivers && answer([...receivers]))}</p>
      </div>
      ${
        shown.length
          ? html`<${RoutingMap} subscriptions=${shown} topic=${topic} receivers=${receivers} onPick=${setTyped} />`
          : html`<${Empty} icon="search" title=${t('subscriptions.noMatch')} />`
      }
      ${more}
    <//>
  `;
}

/** @param {string[]} receivers */
function answer(receivers) {
  if (!receivers.length) return t('routing.nobody');
  const names = receivers.slice(0, NAMED_RECEIVERS).join(', ') + (receivers.length > NAMED_RECEIVERS ? ', …' : '');
  return t('routing.receivers', { count: receivers.length, names });
}
