'use strict';
// Draws the rows of --ciphers in a JSON report, and any of --keys beside them, as an SVG document.

const fs = require('node:fs');
const { matches } = require('./harness/modes.js');
const { formatRatio, formatSize } = require('./harness/units.js');

const MAKE_REPORT =
  'Make the report with: npm run --silent bench -- --json --ciphers --keys > REPORT.json';
const TITLE = 'Throughput of whole messages, by size (logarithmic; higher is faster)';
const PANELS = ['gcm encrypt', 'ctr encrypt', 'cbc encrypt', 'cbc decrypt'];
const BASELINE = 'node:crypto';
const KEY = 'key with output';

// No background, and only middle tones, which read on a white page and on a dark one. Dashes tell
// the lines apart too.
const INK = '#747d88';
const LINES = [
  { color: '#2f7fe8', width: 3, dashes: 'none' },
  { color: '#d4690f', width: 1.75, dashes: 'none' },
  { color: '#1f9a6b', width: 1.75, dashes: '6 4' },
  { color: '#a568d4', width: 1.75, dashes: '2 4' },
  { color: '#d6548c', width: 1.75, dashes: '10 3' },
];
const FONT = `fill="${INK}" font-family="Helvetica, Arial, sans-serif" font-size="12"`;
const [BOLD, MIDDLE] = ['font-weight="600"', 'text-anchor="middle"'];
const PAGE = { columns: 2, header: 70, footer: 40, margin: 10 };
const PANEL = { width: 440, height: 285, left: 72, right: 420, top: 32, bottom: 218, inset: 22 };

/** @type {(x: number, y: number, content: string, style?: string) => string} */
function text(x, y, content, style = '') {
  const escaped = content.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" ${style}>${escaped}</text>`;
}

/** @param {(typeof LINES)[number]} line */
const strokeOf = ({ color, width, dashes }) =>
  `stroke="${color}" stroke-width="${width}" stroke-dasharray="${dashes}"`;

/** @type {(result: Bench.Result, name: string) => number} a power of ten, in bytes a second */
const decadeOf = ({ bytes, timings }, name) => Math.log10((1e9 * bytes) / timings[name].medianNs);

/** @type {(results: Bench.Result[], names: string[], lowest: number, highest: number) => string[]} */
function renderPanel(results, names, lowest, highest) {
  const { left, right, top, bottom, inset } = PANEL;
  // Sizes are spaced evenly, since their labels would collide on a true scale.
  const gap = (right - left - 2 * inset) / Math.max(1, results.length - 1);
  const xs = results.map((_, i) => Math.round(left + inset + gap * i));
  const scale = (bottom - top) / (highest - lowest);
  const yOf = (decade = 0) => Math.round(bottom - scale * (decade - lowest));
  const { mode, bits, direction } = results[0].params;
  const title = `AES-${bits}-${mode.toUpperCase()} ${direction}`;
  const shapes = [text(left, 18, title, `font-size="14" ${BOLD}`)];
  for (let decade = lowest; decade <= highest; decade++) {
    const speed = `${10 ** (decade % 3)} ${['B', 'kB', 'MB', 'GB', 'TB'][Math.floor(decade / 3)]}/s`;
    shapes.push(`<path d="M${left} ${yOf(decade)}H${right}" stroke="${INK}" opacity="0.3"/>`);
    shapes.push(text(left - 8, yOf(decade) + 4, speed, 'text-anchor="end"'));
  }
  const ours = `${MIDDLE} ${BOLD} fill="${LINES[0].color}"`;
  for (const [i, { bytes, ratios }] of results.entries()) {
    const ratio = ratios[BASELINE];
    shapes.push(text(xs[i], bottom + 19, formatSize(bytes), MIDDLE));
    if (ratio) shapes.push(text(xs[i], bottom + 37, formatRatio(ratio, 1), ours));
  }
  for (const [n, name] of [...names.entries()].reverse()) {
    const dots = results.flatMap((result, i) =>
      name in result.timings ? [[xs[i], yOf(decadeOf(result, name))]] : [],
    );
    const dot = `r="${LINES[n].width + 0.75}" fill="${LINES[n].color}"`;
    shapes.push(`<polyline points="${dots.join(' ')}" fill="none" ${strokeOf(LINES[n])}/>`);
    shapes.push(...dots.map(([x, y]) => `<circle cx="${x}" cy="${y}" ${dot}/>`));
  }
  return shapes;
}

/** @param {Bench.Report} report */
function renderChart(report) {
  /** @param {string} suite */
  const find = (suite) => report?.suites?.find(({ name }) => name === suite);
  const { columns: contenders = [], results: rows = [] } = find('ciphers') ?? {};
  const names = [...contenders, ...(find('keys') ? [KEY] : [])];
  const results = rows.map((row) => {
    const keyed = find('keys')?.results.find(({ params }) => matches(row.params, params));
    return keyed ? { ...row, timings: { ...row.timings, [KEY]: keyed.timings.aesni } } : row;
  });
  const bits = Math.max(...results.map(({ params }) => params.bits));
  const panels = PANELS.map((panel) => {
    const [mode, direction] = panel.split(' ');
    const where = { operation: 'message', mode, direction, bits };
    return results.filter(({ params }) => matches(params, where)).sort((a, b) => a.bytes - b.bytes);
  }).filter((panel) => panel.length > 0);
  if (panels.length === 0) throw new Error(`This report has nothing to draw. ${MAKE_REPORT}`);

  const decades = panels
    .flat()
    .flatMap((row) => Object.keys(row.timings).map((name) => Math.floor(decadeOf(row, name))));
  const { columns, header, footer, margin } = PAGE;
  const width = columns * PANEL.width;
  const height = header + Math.ceil(panels.length / columns) * PANEL.height + footer;
  const { cpu, node, openssl, backend, threads } = report.machine;
  const machine = `${cpu}; Node ${node}, OpenSSL ${openssl}; backend ${backend}, threads for a large message: ${threads}.`;
  const title = `${TITLE}, on Node ${parseInt(node)}`;
  const ratios = `Under each size: the speed of ${names[0]} as a multiple of ${BASELINE}'s. `;
  const method = `${names.includes(BASELINE) ? ratios : ''}Medians, with allocation and garbage collection.`;
  const legend = names.flatMap((name, i) => {
    const x = margin + 60 * i + 9 * names.slice(0, i).join('').length;
    const label = text(x + 35, 50, name, `fill="${LINES[i].color}" font-size="13" ${BOLD}`);
    return [`<path d="M${x} 46h28" ${strokeOf(LINES[i])}/>`, label];
  });
  const plots = panels.flatMap((panel, i) => {
    const place = `${(i % columns) * PANEL.width} ${header + Math.floor(i / columns) * PANEL.height}`;
    const shapes = renderPanel(panel, names, Math.min(...decades), Math.max(...decades) + 1);
    return [`<g transform="translate(${place})">`, ...shapes, '</g>'];
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img" ${FONT}>
<title>${title}</title>
${[text(margin, 22, title, `font-size="16" ${BOLD}`), ...legend, ...plots].join('\n')}
${text(margin, height - 28, method)}
${text(margin, height - 10, machine)}
</svg>\n`;
}

if (require.main === module) {
  const [file = '-', ...extra] = process.argv.slice(2);
  try {
    if (file.startsWith('-') || extra.length > 0) throw new Error(MAKE_REPORT);
    process.stdout.write(renderChart(JSON.parse(fs.readFileSync(file, 'utf8'))));
  } catch (error) {
    console.error('Usage: node bench/chart.js REPORT.json > chart.svg');
    console.error(/** @type {Error} */ (error).message);
    process.exitCode = 2;
  }
}

module.exports = { renderChart };
