import { html } from '../libraries.js';
import { save } from '../core/api.js';
import { useIdentity } from '../core/session.js';
import { t } from '../text/translate.js';
import { Card, Chips, Empty, Heading } from '../ui/content.js';
import { DeleteDialog } from '../ui/delete-dialog.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { Field, NameField } from '../ui/fields.js';
import { asLines, asText } from '../ui/form-values.js';
import { usePages } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { toast } from '../ui/toast.js';

/** How the empty binding key is written, since a blank line would not be seen. */
const EMPTY_KEY = '""';

export function SourcesPage() {
  const { hasBroker } = useIdentity();
  const empty = hasBroker
    ? html`<${Empty} icon="plug" title=${t('sources.none')} text=${t('sources.noneText')} />`
    : html`<${Empty} icon="plug" title=${t('sources.noBroker')} text=${t('sources.noBrokerText')} />`;
  const { content } = usePages({ path: 'sources', empty }, sourceTable);
  return html`
    <${Heading} title=${t('sources.title')} lead=${t('sources.lead')}>
      ${
        hasBroker &&
        html` <${DialogButton} kind="primary" icon="plus" dialog=${html`<${SourceDialog} />`}> ${t('source.new')} <//> `
      }
    <//>
    <${Card}>${content}<//>
  `;
}

/** @param {Api.Source[]} sources */
function sourceTable(sources) {
  return table(sources, ({ name }) => name, [
    { label: t('column.name'), kind: 'main', cell: ({ name }) => name },
    {
      label: t('source.exchange'),
      cell: ({ exchange }) => html`<code>${exchange}</code>`,
    },
    {
      label: t('source.keys'),
      cell: ({ keys }) => html`<${Chips} items=${keys} most=${5} />`,
    },
    { label: t('source.topic'), cell: ({ topic }) => topic },
    {
      label: t('column.actions'),
      kind: 'actions',
      cell: (source) => html`
        <${DialogButton} kind="small" dialog=${html`<${SourceDialog} edited=${source} />`}> ${t('action.edit')} <//>
        <${DialogButton}
          kind="small danger"
          dialog=${html`<${DeleteDialog} collection="sources" name=${source.name} />`}
        >
          ${t('action.delete')}
        <//>
      `,
    },
  ]);
}

/** @param {{ edited?: Api.Source }} props */
function SourceDialog({ edited }) {
  /** @param {Values} values */
  async function submit(values) {
    const name = edited?.name ?? asText(values.name) ?? '';
    const keys = asLines(values.keys).map((key) => (key === EMPTY_KEY ? '' : key));
    await save('sources', name, { exchange: asText(values.exchange), keys, topic: asText(values.topic) }, edited);
    toast(t('form.saved', { name }));
  }
  return html`
    <${FormDialog}
      title=${edited ? t('form.edit', { name: edited.name }) : t('source.new')}
      action=${t(edited ? 'action.save' : 'action.create')}
      onSubmit=${submit}
    >
      ${!edited && html`<${NameField} placeholder="legacy-orders" />`}
      <${Field} name="exchange" required label=${t('source.exchange')} value=${edited?.exchange} />
      <${Field}
        name="keys"
        required
        rows=${3}
        label=${t('source.keys')}
        hint=${t('source.keysHint')}
        value=${edited?.keys.map((key) => key || EMPTY_KEY).join('\n')}
      />
      <${Field} name="topic" label=${t('source.topic')} hint=${t('source.topicHint')} value=${edited?.topic} />
    <//>
  `;
}
