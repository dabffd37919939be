'use strict';
// Runs beside an installed package, in any runtime. Usage: main.js <worker count>
// Writes a report for each thread to report.json, since pipes are not to be trusted under Wine.
const fs = require('node:fs');
const process = require('node:process');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const { checkAll } = require('./checks.js');
const expectations = require('./expectations.json');

const inWorker = () =>
  new Promise((resolve, reject) => {
    let report;
    new Worker(__filename)
      .once('error', reject)
      .once('message', (message) => {
        report = message;
      })
      .once('exit', () => resolve(report));
  });

async function main() {
  if (!isMainThread)
    return parentPort.postMessage(
      await checkAll(expectations.filter(({ name }) => name.includes('256'))),
    );
  const workers = Array.from({ length: Number(process.argv[2]) }, inWorker);
  const reports = await Promise.all([checkAll(expectations), ...workers]);
  fs.writeFileSync('report.json', JSON.stringify(reports));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
