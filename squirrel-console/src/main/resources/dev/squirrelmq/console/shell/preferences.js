import { html } from '../libraries.js';
import { cell } from '../core/cell.js';
import { chooseLanguage, language, t } from '../text/translate.js';
import { Button } from '../ui/button.js';

const STORED = 'squirrel.theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export const theme = cell('');

function applyTheme() {
  theme.set(localStorage.getItem(STORED) ?? (systemIsDark.matches ? 'dark' : 'light'));
  document.documentElement.dataset.theme = theme.get();
}
applyTheme();
systemIsDark.addEventListener('change', applyTheme);

export function Preferences() {
  const dark = theme.use() === 'dark';
  const english = language.use() === 'en';
  function switchTheme() {
    localStorage.setItem(STORED, dark ? 'light' : 'dark');
    applyTheme();
  }
  return html`
    <${Button} kind="plain" icon="globe" onClick=${() => chooseLanguage(english ? 'zh-CN' : 'en')}>
      <span lang=${english ? 'zh-CN' : 'en'}>${english ? '中文' : 'English'}</span>
    <//>
    <${Button}
      kind="plain"
      icon=${dark ? 'sun' : 'moon'}
      label=${t(dark ? 'shell.light' : 'shell.dark')}
      onClick=${switchTheme}
    />
  `;
}
