'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('./child');

const read = (page) => fs.readFileSync(path.join(ROOT, 'docs', page), 'utf8');

/** The manual's line for a nightly backup. */
const backupCommand = () => /^npx .* --from-command .*$/m.exec(read('command.md'))[0];

/** The manual's restore.py. */
const restoreScript = () => /```python\n([^]*?)```/.exec(read('formats.md'))[1];

module.exports = { backupCommand, restoreScript };
