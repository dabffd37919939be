'use strict';
const { flowOf } = require('./flow.js');

module.exports = { ensureFlow: flowOf };
