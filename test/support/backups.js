'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('./child');

/** The script in that language on the page about backups. */
function backupRecipe(language) {
  const page = fs.readFileSync(path.join(ROOT, 'docs', 'backups.md'), 'utf8');
  return page.split(`\`\`\`${language}\n`)[1].split('```')[0];
}

module.exports = { backupRecipe };
