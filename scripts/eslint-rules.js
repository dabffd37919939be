'use strict';
// The project's own lint rules.
const fs = require('node:fs');
const path = require('node:path');

const LIB = path.join(__dirname, '..', 'lib');

/** From the top. A file imports from its own folder and from the rows below it. */
const LAYERS = [
  ['.'],
  ['cli'],
  ['files'],
  ['dropin', 'webcrypto'],
  ['keys'],
  ['backends'],
  ['backends/native', 'backends/node'],
  ['core'],
];

/** @param {string} file */
const folderOf = (file) => path.relative(LIB, path.dirname(file)).replaceAll(path.sep, '/') || '.';

/** @param {string} file */
const layerOf = (file) => LAYERS.findIndex((row) => row.includes(folderOf(file)));

/** @param {string} file */
const importsOf = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/require\('(\.[^']+\.js)'\)/g)]
    .map(([, name]) => path.resolve(path.dirname(file), name))
    .filter((target) => target.startsWith(LIB) && fs.existsSync(target));

/**
 * @param {string} from
 * @param {string} to
 */
function leadsTo(from, to) {
  const reached = new Set([from]);
  for (const file of reached) for (const next of importsOf(file)) reached.add(next);
  return reached.has(to);
}

/**
 * @param {string} file
 * @param {string} target
 */
function faultIn(file, target) {
  if (layerOf(file) < 0) return 'This folder is in no layer.';
  if (folderOf(file) !== folderOf(target)) {
    if (layerOf(target) <= layerOf(file)) return 'A folder imports only from those below it.';
    if (path.basename(target) === 'mailbox.js') return 'Only its own folder may fill the mailbox.';
  }
  return leadsTo(target, file) ? 'This import makes a cycle.' : undefined;
}

/** @type {import('eslint').Rule.RuleModule} */
const layers = {
  create: (context) => ({
    /** @param {any} node */
    'CallExpression[callee.name="require"] > Literal[value=/^\\..*\\.js$/]'(node) {
      const target = path.resolve(path.dirname(context.filename), node.value);
      const message = target.startsWith(LIB) && faultIn(context.filename, target);
      if (message) context.report({ node, message });
    },
  }),
};

/** @type {import('eslint').Rule.RuleModule} */
const oneTagALine = {
  create: (context) => ({
    Program() {
      for (const { type, value, loc } of context.sourceCode.getAllComments()) {
        const isCrowded = /[^\s*] +@(param|returns|type|typedef|template|this|property)\b/.test(
          value,
        );
        if (type === 'Block' && loc && isCrowded) {
          context.report({ loc, message: 'Start each JSDoc tag on a line of its own.' });
        }
      }
    },
  }),
};

module.exports = { rules: { layers, 'one-tag-a-line': oneTagALine } };
