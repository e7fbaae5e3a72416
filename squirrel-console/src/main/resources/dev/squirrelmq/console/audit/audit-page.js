import { html } from '../libraries.js';
import { go, href } from '../core/route.js';
import { t } from '../text/translate.js';
import { Card, Empty, Heading } from '../ui/content.js';
import { Field } from '../ui/fields.js';
import { asInstant, asText, inputTime, valuesOf } from '../ui/form-values.js';
import { Icon } from '../ui/icon.js';
import { usePages } from '../ui/paging.js';
import { auditEntries } from './entries.js';

/** @type {Api.AuditKind[]} */
const KINDS = ['subscription', 'key', 'source', 'app', 'message'];

/** @param {{ query: Values }} props */
export function AuditPage({ query: { kind, name, actor, from, to } }) {
  const filters = { kind, name, actor, from, to };
  const filtered = Object.values(filters).some(Boolean);
  const empty = html`<${Empty} icon="list" title=${t(filtered ? 'audit.noMatch' : 'audit.none')} />`;
  const { content, reload } = usePages({ path: 'audit', query: filters, empty }, auditEntries);

  /** @param {SubmitEvent} event */
  function search(event) {
    event.preventDefault();
    const values = valuesOf(event);
    // The list shows Squirrel's own changes under this name.
    const typedActor = asText(values.actor)?.replace(/^Squirrel$/, '_squirrel');
    go('audit', {
      kind: values.kind,
      name: asText(values.name),
      actor: typedActor,
      from: asInstant(values.from),
      to: asInstant(values.to),
    });
    reload();
  }

  const kinds = [['', t('list.all')], ...KINDS.map((each) => [each, t(`audit.kind.${each}`)])];
  return html`
    <${Heading} title=${t('audit.title')} lead=${t('audit.lead')} />
    <${Card}>
      <form class="filters audit-filters" key=${JSON.stringify(filters)} onSubmit=${search}>
        <${Field} name="kind" label=${t('audit.kind')} value=${kind} options=${kinds} />
        <${Field} name="name" label=${t('column.name')} value=${name} />
        <${Field} name="actor" label=${t('audit.actor')} value=${actor} />
        <${Field} name="from" type="datetime-local" label=${t('audit.from')} value=${inputTime(from)} />
        <${Field} name="to" type="datetime-local" label=${t('audit.to')} value=${inputTime(to)} />
        <div class="row">
          <button class="button primary"><${Icon} name="search" />${t('action.search')}</button>
          ${filtered && html`<a class="button plain" href=${href('audit')}>${t('action.clear')}</a>`}
        </div>
      </form>
      ${content}
    <//>
  `;
}
