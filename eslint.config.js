'use strict';

const js = require('@eslint/js');
const globals = require('globals');
const project = require('./scripts/eslint-rules.js');

module.exports = [
  { ignores: ['**/build/', '.cache/'] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    plugins: { project },
    rules: {
      'project/one-tag-a-line': 'error',
      'array-callback-return': 'error',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-implied-eval': 'error',
      'no-self-compare': 'error',
      'no-throw-literal': 'error',
      'no-unmodified-loop-condition': 'error',
      'no-unused-expressions': 'error',
      'no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
      strict: ['error', 'global'],
    },
  },
  {
    files: ['**/*.js', '**/*.cjs'],
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
  },
  { files: ['lib/**/*.js'], rules: { 'project/layers': 'error' } },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['test/unit/entry-points/register/**'],
    languageOptions: { globals: { spy: 'readonly' } },
  },
];
