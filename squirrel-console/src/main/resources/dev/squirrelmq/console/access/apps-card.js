import { html } from '../libraries.js';
import { ChangesButton } from '../audit/latest-changes.js';
import { save } from '../core/api.js';
import { SLOW } from '../core/load.js';
import { go, href } from '../core/route.js';
import { useIdentity } from '../core/session.js';
import { number } from '../text/format.js';
import { t } from '../text/translate.js';
import { Button } from '../ui/button.js';
import { Badge, Card } from '../ui/content.js';
import { DeleteDialog } from '../ui/delete-dialog.js';
import { DialogButton, FormDialog, openDialog } from '../ui/dialog.js';
import { Field, NameField } from '../ui/fields.js';
import { asLines, asNumber, asText } from '../ui/form-values.js';
import { usePages } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { toast } from '../ui/toast.js';

const LIMITS = /** @type {const} */ (['ratePerSecond', 'maxPending', 'maxSubscriptions']);

export function AppsCard() {
  const { app } = useIdentity();
  const { content } = usePages({ path: 'apps', every: SLOW, empty: null }, (/** @type {Api.App[]} */ apps) =>
    appTable(apps, app),
  );
  const create = html`
    <${DialogButton} kind="small" icon="plus" dialog=${html`<${AppDialog} />`}> ${t('app.new')} <//>
  `;
  return html`<${Card} title=${t('apps.title')} actions=${create}>${content}<//>`;
}

/**
 * @param {Api.App[]} apps
 * @param {string} current
 */
function appTable(apps, current) {
  /** @param {string} name */
  function remove(name) {
    const leave = () => name === current && go('access', { app: null });
    openDialog(html`<${DeleteDialog} collection="apps" name=${name} onDeleted=${leave} />`);
  }
  return table(apps, ({ name }) => name, [
    {
      label: t('column.name'),
      kind: 'main',
      cell: ({ name }) => html`
        <span class="row">
          <a href=${href('access', { app: name })}>${name}</a>
          ${name === current && html`<${Badge} tone="info">${t('app.current')}<//>`}
        </span>
      `,
    },
    ...LIMITS.map((limit) => ({
      label: t(`app.${limit}`),
      kind: /** @type {const} */ ('figure'),
      cell: (/** @type {Api.App} */ app) => (app[limit] == null ? '–' : number(app[limit])),
    })),
    { label: t('app.retention'), kind: 'figure', cell: ({ retention }) => retention ?? '–' },
    {
      label: t('column.actions'),
      kind: 'actions',
      cell: (app) => html`
        <${ChangesButton} kind="app" name=${app.name} />
        <${DialogButton} kind="small" dialog=${html`<${AppDialog} edited=${app} />`}> ${t('action.edit')} <//>
        <${Button} kind="small danger" disabled=${app.name === 'default'} onClick=${() => remove(app.name)}>
          ${t('action.delete')}
        <//>
      `,
    },
  ]);
}

/** @param {{ edited?: Api.App }} props */
function AppDialog({ edited }) {
  const { hasKafka } = useIdentity();

  /** @param {Values} values */
  async function submit(values) {
    const name = edited?.name ?? asText(values.name) ?? '';
    const limits = Object.fromEntries(LIMITS.map((limit) => [limit, asNumber(values[limit])]));
    await save(
      'apps',
      name,
      { ...limits, retention: asText(values.retention), kafkaTopics: asLines(values.kafkaTopics) },
      edited,
    );
    toast(t('form.saved', { name }));
  }
  return html`
    <${FormDialog}
      title=${edited ? t('form.edit', { name: edited.name }) : t('app.new')}
      action=${t(edited ? 'action.save' : 'action.create')}
      onSubmit=${submit}
    >
      ${
        !edited &&
        html`
          <p class="muted">${t('app.text')}</p>
          <${NameField} placeholder="shop" />
        `
      }
      ${LIMITS.map(
        (limit) => html`
          <${Field}
            name=${limit}
            type="number"
            label=${t(`app.${limit}`)}
            value=${edited?.[limit]}
            placeholder=${t('form.noLimit')}
          />
        `,
      )}
      <${Field}
        name="retention"
        label=${t('app.retention')}
        value=${edited?.retention}
        placeholder=${t('app.nodeRetention')}
        hint=${t('form.durationHint')}
      />
      ${(hasKafka || Boolean(edited?.kafkaTopics.length)) && html`<${Field} name="kafkaTopics" rows=${3} label=${t('kafka.topics')} hint=${t('kafka.grantsHint')} value=${edited?.kafkaTopics.join('\n')} />`}
    <//>
  `;
}
