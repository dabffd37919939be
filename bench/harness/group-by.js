'use strict';

/**
 * `Map.groupBy`, which Node 20 lacks.
 * @template T, Key
 * @param {T[]} items
 * @param {(item: T) => Key} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

module.exports = { groupBy };
