'use strict';

const assert = require('node:assert/strict');
const { renderChart } = require('../../../bench/chart.js');
const { benchJson } = require('./command.js');

describe("the benchmark's chart", () => {
  it('has a panel for each mode and a line for each contender', () => {
    const svg = renderChart(
      benchJson('--mode gcm,ctr --size 64,1KiB --direction encrypt --peers node'),
    );
    assert.match(svg, /^<svg .*AES-256-GCM encrypt.*AES-256-CTR encrypt.*<\/svg>\n$/s);
    assert.equal(svg.match(/<polyline/g).length, 4);
    assert.doesNotMatch(svg, /NaN|undefined/);
  });

  it('names the version of Node, and adds a line for a prepared key', () => {
    const args = '--ciphers --keys --mode gcm --size 64,1KiB --direction encrypt --peers node';
    const svg = renderChart(benchJson(args));
    assert.ok(svg.includes(`on Node ${parseInt(process.versions.node)}</title>`));
    assert.equal(svg.match(/<polyline points="\d+,\d+ \d+,\d+"/g).length, 3);
    assert.match(svg, />key with output</);
  });

  it('refuses a report with nothing to draw', () => {
    assert.throws(() => renderChart({ suites: [] }), /npm run --silent bench -- --json/);
  });
});
