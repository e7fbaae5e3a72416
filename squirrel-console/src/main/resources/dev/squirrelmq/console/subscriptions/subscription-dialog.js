import { html, useState } from '../libraries.js';
import { save } from '../core/api.js';
import { FieldError } from '../core/refusals.js';
import { go } from '../core/route.js';
import { isPerson, useIdentity } from '../core/session.js';
import { millisOf } from '../text/format.js';
import { t } from '../text/translate.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { ExpressionFields } from '../ui/expression-fields.js';
import { Field, Fold, NameField } from '../ui/fields.js';
import { asHeaders, asNumber, asPatterns, asText, headerLines } from '../ui/form-values.js';
import { toast } from '../ui/toast.js';
import { TargetFields, targetFrom } from './target-fields.js';

/** The node's defaults. */
const FIRST_WAIT = '5s';
const LONGEST_WAIT = '20m';

/** @param {{ topic?: string, kind?: string }} props */
export function NewSubscriptionButton({ topic, kind }) {
  if (!useIdentity().maySubscribe) return null;
  return html`
    <${DialogButton} kind=${kind} icon="plus" dialog=${html`<${SubscriptionDialog} topic=${topic} />`}>
      ${t(topic ? 'subscription.newForTopic' : 'subscription.new')}
    <//>
  `;
}

/** @param {{ edited?: Api.Subscription, topic?: string }} props */
export function SubscriptionDialog({ edited, topic }) {
  const { owner, permissions } = useIdentity();
  const [typed, setTyped] = useState(
    /** @type {Values} */ ({ topics: edited?.topics[0] ?? topic, owner: edited?.owner }),
  );
  const ownerKey = asText(typed.owner);
  /** @param {Values} values */
  async function submit(values) {
    const name = edited?.name ?? asText(values.name) ?? '';
    await save('subscriptions', name, settingsFrom(values, edited), edited);
    toast(t('form.saved', { name }));
    // An unrouted message's page goes on to offer its replay.
    if (!edited && !topic) go(`subscriptions/${name}`);
  }
  const topicsHint = owner
    ? t('form.patternsHint')
    : t('form.patternsAllowed', { patterns: permissions.subscribe.join(', ') });
  return html`
    <${FormDialog}
      wide
      title=${edited ? t('form.edit', { name: edited.name }) : t('subscription.new')}
      action=${t(edited ? 'action.save' : 'action.create')}
      onSubmit=${submit}
      onChange=${setTyped}
    >
      <div class="fields">
        ${!edited && html`<${NameField} placeholder="credit" />`}
        <${Field} name="description" label=${t('settings.description')} value=${edited?.description} />
      </div>
      <${Field}
        name="topics"
        rows=${2}
        required
        label=${t('column.topics')}
        hint=${topicsHint}
        placeholder="order.#"
        value=${edited?.topics.join('\n') ?? topic}
      />
      <${TargetFields} edited=${edited} />
      <${Fold} title=${t('expression.title')} open=${Boolean(edited?.filter?.when ?? edited?.transform)}>
        <${ExpressionFields}
          edited=${edited}
          pattern=${asPatterns(typed.topics)[0]}
          asKey=${owner && ownerKey !== 'admin' ? ownerKey : undefined}
        />
      <//>
      <${RetryFields} edited=${edited} />
      <${LimitFields} edited=${edited} />
    <//>
  `;
}

/** @param {{ edited?: Api.Subscription }} props */
function RetryFields({ edited }) {
  const retry = edited?.retry;
  const onDead = [
    ['block', t('settings.onDead.block')],
    ['skip', t('settings.onDead.skip')],
  ];
  return html`
    <${Fold} title=${t('settings.retryAndDead')}>
      <div class="fields">
        <${Field}
          name="maxAttempts"
          type="number"
          label=${t('settings.maxAttempts')}
          value=${retry?.maxAttempts}
          placeholder="20"
        />
        <${Field}
          name="initialDelay"
          label=${t('settings.initialDelay')}
          value=${retry?.initialDelay}
          placeholder=${FIRST_WAIT}
        />
        <${Field}
          name="multiplier"
          type="number"
          label=${t('settings.multiplier')}
          value=${retry?.multiplier}
          placeholder="2"
        />
        <${Field}
          name="maxDelay"
          label=${t('settings.maxDelay')}
          value=${retry?.maxDelay}
          placeholder=${LONGEST_WAIT}
        />
        <${Field}
          name="deadLetterTopic"
          label=${t('settings.deadLetterTopic')}
          value=${edited?.deadLetterTopic}
          hint=${t('settings.deadLetterTopicHint')}
        />
        <${Field} name="onDead" label=${t('settings.onDead')} value=${edited?.onDead} options=${onDead} />
      </div>
    <//>
  `;
}

/** @param {{ edited?: Api.Subscription }} props */
function LimitFields({ edited }) {
  const me = useIdentity();
  const none = t('form.noLimit');
  return html`
    <${Fold} title=${t('settings.limitsAndFilter')}>
      <div class="fields">
        <${Field}
          name="concurrency"
          type="number"
          label=${t('settings.concurrency')}
          value=${edited?.concurrency}
          placeholder="32"
        />
        <${Field}
          name="ratePerSecond"
          type="number"
          label=${t('settings.ratePerSecond')}
          value=${edited?.ratePerSecond}
          placeholder=${none}
        />
        <${Field}
          name="ttl"
          label=${t('settings.ttl')}
          value=${edited?.ttl}
          placeholder=${none}
          hint=${t('form.durationHint')}
        />
        <${Field}
          name="maxBacklog"
          type="number"
          label=${t('settings.maxBacklog')}
          value=${edited?.maxBacklog}
          placeholder=${none}
        />
        <${Field}
          name="alertAfter"
          label=${t('settings.alertAfter')}
          value=${edited?.alertAfter}
          placeholder="15m"
          hint=${t('settings.alertAfterHint')}
        />
        <${Field} name="filterTenant" label=${t('settings.filterTenant')} value=${edited?.filter?.tenant} />
        ${
          me.owner &&
          html`<${Field}
            name="owner"
            label=${t('settings.owner')}
            value=${edited?.owner}
            placeholder=${isPerson() ? 'admin' : me.key}
          />`
        }
      </div>
      <${Field}
        name="filterHeaders"
        rows=${2}
        label=${t('settings.filterHeaders')}
        hint=${t('form.headersHint')}
        value=${headerLines(edited?.filter?.headers)}
      />
    <//>
  `;
}

/**
 * @param {Values} values
 * @param {Api.Subscription} [edited]
 */
function settingsFrom(values, edited) {
  const first = asText(values.initialDelay) ?? FIRST_WAIT;
  const longest = asText(values.maxDelay) ?? LONGEST_WAIT;
  if (millisOf(first) > millisOf(longest)) throw new FieldError('maxDelay', t('error.waits', { first, longest }));
  const tenant = asText(values.filterTenant);
  const when = asText(values.when);
  const headers = asHeaders(values.filterHeaders, edited?.filter?.headers);
  return {
    topics: asPatterns(values.topics, edited?.topics),
    target: targetFrom(values),
    retry: {
      maxAttempts: asNumber(values.maxAttempts),
      initialDelay: asText(values.initialDelay),
      multiplier: asNumber(values.multiplier),
      maxDelay: asText(values.maxDelay),
    },
    concurrency: asNumber(values.concurrency),
    ratePerSecond: asNumber(values.ratePerSecond),
    filter: tenant || when || Object.keys(headers).length ? { tenant, headers, when } : undefined,
    transform: asText(values.transform),
    ttl: asText(values.ttl),
    maxBacklog: asNumber(values.maxBacklog),
    deadLetterTopic: asText(values.deadLetterTopic),
    onDead: values.onDead,
    expiresAfterIdle: asText(values.expiresAfterIdle),
    alertAfter: asText(values.alertAfter),
    passive: edited?.passive,
    owner: asText(values.owner),
    description: asText(values.description),
  };
}
