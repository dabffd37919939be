'use strict';

const DASH = '-';

/**
 * @param {{ title: string, align?: 'left' | 'right' }[]} columns right-aligned unless they say
 *   otherwise
 * @param {string[][]} rows an empty row gives a blank line
 */
function formatTable(columns, rows) {
  const titles = columns.map(({ title }) => title);
  const widths = titles.map((title, i) =>
    Math.max(title.length, ...rows.map((row) => row[i]?.length ?? 0)),
  );
  const rule = widths.map((width) => '─'.repeat(width));
  /** @type {(text: string, i: number) => string} */
  const pad = (text, i) =>
    columns[i].align === 'left' ? text.padEnd(widths[i]) : text.padStart(widths[i]);
  return [titles, rule, ...rows].map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/**
 * A table of figures whose first column names the rows.
 * @param {string[]} titles
 * @param {string[][]} rows
 */
function formatLabelled(titles, rows) {
  return formatTable(
    titles.map((title, i) => ({ title, align: i === 0 ? 'left' : 'right' })),
    rows,
  );
}

module.exports = { DASH, formatLabelled, formatTable };
