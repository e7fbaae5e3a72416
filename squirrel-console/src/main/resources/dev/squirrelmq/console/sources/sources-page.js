import { html } from '../libraries.js';
import { ChangesButton } from '../audit/latest-changes.js';
import { SLOW } from '../core/load.js';
import { t } from '../text/translate.js';
import { Card, Chips, Empty, Heading } from '../ui/content.js';
import { DeleteDialog } from '../ui/delete-dialog.js';
import { DialogButton } from '../ui/dialog.js';
import { usePages } from '../ui/paging.js';
import { table } from '../ui/table.js';
import { KafkaSummary } from './kafka-fields.js';
import { ScheduleActions, ScheduleSummary } from './schedule-runs.js';
import { SourceDialog } from './source-dialog.js';
import { hasSecretPath, RotatePathDialog, WebhookSummary } from './webhook-address.js';

export function SourcesPage() {
  const empty = html`<${Empty} icon="plug" title=${t('sources.none')} text=${t('sources.noneText')} />`;
  const { content } = usePages({ path: 'sources', every: SLOW, empty }, sourceTable);
  return html`
    <${Heading} title=${t('sources.title')} lead=${t('sources.lead')}>
      <${DialogButton} kind="primary" icon="plus" dialog=${html`<${SourceDialog} />`}> ${t('source.new')} <//>
    <//>
    <${Card}>${content}<//>
  `;
}

/** @param {Api.Source[]} sources */
function sourceTable(sources) {
  return table(sources, ({ name }) => name, [
    { label: t('column.name'), kind: 'main', cell: ({ name }) => name },
    { label: t('source.type'), cell: ({ type }) => t(`source.${type}`) },
    { label: t('source.from'), cell: origin },
    { label: t('source.topic'), cell: ({ topic }) => topic },
    { label: t('column.actions'), kind: 'actions', cell: actions },
  ]);
}

/** @param {Api.Source} source */
function origin(source) {
  if (source.type === 'kafka') return html`<${KafkaSummary} source=${source} />`;
  if (source.type === 'schedule') return html`<${ScheduleSummary} source=${source} />`;
  if (source.type === 'webhook') return html`<${WebhookSummary} source=${source} />`;
  return html`<code>${source.exchange}</code> <${Chips} items=${source.keys} most=${5} />`;
}

/** @param {Api.Source} source */
function actions(source) {
  const { name } = source;
  return html`
    <${ChangesButton} kind="source" name=${name} />
    ${source.type === 'schedule' && html`<${ScheduleActions} source=${source} />`}
    <${DialogButton} kind="small" dialog=${html`<${SourceDialog} edited=${source} />`}> ${t('action.edit')} <//>
    ${
      hasSecretPath(source) &&
      html`<${DialogButton} kind="small" dialog=${html`<${RotatePathDialog} name=${name} />`}>${t('action.rotate')}<//>`
    }
    <${DialogButton} kind="small danger" dialog=${html`<${DeleteDialog} collection="sources" name=${name} />`}>
      ${t('action.delete')}
    <//>
  `;
}
