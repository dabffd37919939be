'use strict';

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string | number} value */
function escaped(value) {
  if (typeof value === 'number') return String(Math.round(value * 100) / 100);
  return value.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * @param {string} name
 * @param {Attributes} attributes
 * @param {string | string[]} [content] text, or elements
 */
function element(name, attributes, content) {
  const start = [
    name,
    ...Object.entries(attributes).map(([key, value]) => `${key}="${escaped(value)}"`),
  ].join(' ');
  if (content === undefined) return `<${start}/>`;
  return `<${start}>${Array.isArray(content) ? `\n${content.join('\n')}\n` : escaped(content)}</${name}>`;
}

/** @type {(x: number, y: number, content: string, attributes?: Attributes) => string} */
const text = (x, y, content, attributes) => element('text', { x, y, ...attributes }, content);

module.exports = { element, text };
