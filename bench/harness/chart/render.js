'use strict';

const { formatSize } = require('../units.js');
const { UsageError } = require('../usage-error.js');
const { element, text } = require('./svg.js');

/**
 * @typedef {import('../run.js').Result} Result
 * @typedef {{ name: string, color: string, dashes: string, width: number }} Series
 * @typedef {{ lowest: number, highest: number }} Decades powers of ten, in bytes a second
 */

const PANELS = [
  ['gcm', 'encrypt'],
  ['ctr', 'encrypt'],
  ['cbc', 'encrypt'],
  ['cbc', 'decrypt'],
];
const BASELINE = 'node:crypto';

// No background, and only middle tones, which read on a white page and on a dark one. Dashes tell
// the lines apart too.
const INK = '#747d88';
const STYLES = [
  { color: '#2f7fe8', dashes: 'none', width: 3 },
  { color: '#d4690f', dashes: 'none', width: 1.75 },
  { color: '#1f9a6b', dashes: '6 4', width: 1.75 },
  { color: '#a568d4', dashes: '2 4', width: 1.75 },
];

const COLUMNS = 2;
const PANEL = { width: 440, height: 285 };
const PLOT = { left: 72, right: 420, top: 32, bottom: 218, inset: 22 };
const HEADER_HEIGHT = 70;
const FOOTER_HEIGHT = 40;
const MARGIN = 10;

/** @type {(result: Result, name: string) => number} */
const decadeOf = ({ bytes, timings }, name) => Math.log10((1e9 * bytes) / timings[name].medianNs);

/** @param {number} decade */
const formatDecade = (decade) =>
  `${10 ** (decade % 3)} ${['B', 'kB', 'MB', 'GB', 'TB'][Math.floor(decade / 3)]}/s`;

/** @param {Series} series */
const strokeOf = ({ color, dashes, width }) => ({
  stroke: color,
  'stroke-width': width,
  'stroke-dasharray': dashes,
});

/**
 * @param {Result[]} results one for each size, smallest first
 * @param {Series[]} series
 * @param {Decades} decades
 */
function renderPanel(results, series, { lowest, highest }) {
  const { left, right, top, bottom, inset } = PLOT;
  // Sizes are spaced evenly, since their labels would collide on a true scale.
  const xs = results.map(
    (_, i) => left + inset + (right - left - 2 * inset) * (i / (results.length - 1) || 0),
  );
  /** @param {number} decade */
  const yOf = (decade) => bottom - ((bottom - top) * (decade - lowest)) / (highest - lowest);
  const { mode, bits, direction } = results[0].params;
  const middle = { 'text-anchor': 'middle' };
  const ours = { fill: series[0].color, 'font-weight': 600 };

  const gridLines = Array.from({ length: highest - lowest + 1 }, (_, i) => lowest + i).flatMap(
    (decade) => [
      element('line', {
        x1: left,
        x2: right,
        y1: yOf(decade),
        y2: yOf(decade),
        stroke: INK,
        opacity: 0.3,
      }),
      text(left - 8, yOf(decade) + 4, formatDecade(decade), { 'text-anchor': 'end' }),
    ],
  );
  const labels = results.flatMap(({ bytes, ratios }, i) => [
    text(xs[i], bottom + 19, formatSize(bytes), middle),
    ...(BASELINE in ratios
      ? [
          text(xs[i], bottom + 37, `${(Math.floor(10 * ratios[BASELINE]) / 10).toFixed(1)}×`, {
            ...middle,
            ...ours,
          }),
        ]
      : []),
  ]);
  const lines = series.toReversed().flatMap((line) => {
    const points = results.flatMap((result, i) =>
      line.name in result.timings ? [[xs[i], yOf(decadeOf(result, line.name))]] : [],
    );
    return [
      element('polyline', {
        points: points
          .flat()
          .map((value) => value.toFixed(1))
          .join(' '),
        fill: 'none',
        ...strokeOf(line),
      }),
      ...points.map(([cx, cy]) =>
        element('circle', { cx, cy, r: line.width + 0.75, fill: line.color }),
      ),
    ];
  });
  const title = text(left, 18, `AES-${bits}-${String(mode).toUpperCase()} ${direction}`, {
    'font-size': 14,
    'font-weight': 600,
  });
  return [title, ...gridLines, ...labels, ...lines];
}

/** @param {Series[]} series */
function renderLegend(series) {
  let x = MARGIN;
  return series.flatMap((line) => {
    const start = x;
    x += 60 + 9 * line.name.length;
    return [
      element('line', { x1: start, x2: start + 28, y1: 46, y2: 46, ...strokeOf(line) }),
      text(start + 35, 50, line.name, { fill: line.color, 'font-size': 13, 'font-weight': 600 }),
    ];
  });
}

/**
 * @param {import('../run.js').Report} report
 * @returns {string} an SVG document
 */
function renderChart(report) {
  const suite = report?.suites?.find(({ name }) => name === 'ciphers');
  const messages = suite?.results.filter(({ params }) => params.operation === 'message') ?? [];
  const bits = Math.max(...messages.map(({ params }) => Number(params.bits)));
  const panels = PANELS.map(([mode, direction]) =>
    messages
      .filter(
        ({ params }) =>
          params.mode === mode && params.direction === direction && params.bits === bits,
      )
      .sort((a, b) => a.bytes - b.bytes),
  ).filter((results) => results.length > 0);
  if (!suite || panels.length === 0) {
    throw new UsageError(
      'This report has nothing to draw. Make one with: npm run --silent bench -- --json',
    );
  }

  const series = suite.columns.map((name, i) => ({ name, ...STYLES[i] }));
  const values = panels
    .flat()
    .flatMap((result) => Object.keys(result.timings).map((name) => decadeOf(result, name)));
  const decades = {
    lowest: Math.floor(Math.min(...values)),
    highest: Math.floor(Math.max(...values)) + 1,
  };
  const width = COLUMNS * PANEL.width;
  const height = HEADER_HEIGHT + Math.ceil(panels.length / COLUMNS) * PANEL.height + FOOTER_HEIGHT;
  const title = 'Throughput of whole messages, by size (logarithmic; higher is faster)';
  const { cpu, node, openssl, backend, threads } = report.machine;
  const ratioNote = suite.columns.includes(BASELINE)
    ? `Under each size: the speed of ${series[0].name} as a multiple of ${BASELINE}'s. `
    : '';

  return `${element(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      role: 'img',
      fill: INK,
      'font-family': 'Helvetica, Arial, sans-serif',
      'font-size': 12,
    },
    [
      element('title', {}, title),
      text(MARGIN, 22, title, { 'font-size': 16, 'font-weight': 600 }),
      ...renderLegend(series),
      ...panels.map((results, i) =>
        element(
          'g',
          {
            transform: `translate(${(i % COLUMNS) * PANEL.width} ${HEADER_HEIGHT + Math.floor(i / COLUMNS) * PANEL.height})`,
          },
          renderPanel(results, series, decades),
        ),
      ),
      text(MARGIN, height - 28, `${ratioNote}Medians, with allocation and garbage collection.`),
      text(
        MARGIN,
        height - 10,
        `${cpu}; Node ${node}, OpenSSL ${openssl}; backend ${backend}, threads for a large message: ${threads}.`,
      ),
    ],
  )}\n`;
}

module.exports = { renderChart };
