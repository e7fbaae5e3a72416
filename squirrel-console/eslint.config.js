import js from '@eslint/js';
import globals from 'globals';

const writesMarkup = '/innerHTML|outerHTML|insertAdjacentHTML/i';
const message = "Users' text must stay text: render it through a template.";

export default [
  { ignores: ['target/'] },
  js.configs.recommended,
  {
    files: ['src/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: `Identifier[name=${writesMarkup}]`, message },
        { selector: `TemplateElement[value.raw=${writesMarkup}]`, message },
      ],
    },
  },
];
