'use strict';

const fs = require('node:fs');
const { renderChart } = require('./render.js');
const { UsageError } = require('../usage-error.js');

const USAGE = `Usage: node bench/harness/chart/cli.js REPORT.json > chart.svg
Make the report with: npm run --silent bench -- --json > REPORT.json`;

/** @param {string} file */
function readReport(file) {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch (error) {
    throw new UsageError(
      `Cannot read a report from ${file}: ${/** @type {Error} */ (error).message}\n${USAGE}`,
    );
  }
}

try {
  const args = process.argv.slice(2);
  if (args.length !== 1 || args[0].startsWith('-')) throw new UsageError(USAGE);
  process.stdout.write(renderChart(readReport(args[0])));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
