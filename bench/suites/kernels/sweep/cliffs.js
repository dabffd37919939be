'use strict';

/**
 * A case that costs more than a larger one or, with `perByte`, a step: a case that costs more for
 * each byte than the one before it. Cases are lengths or stream counts.
 * @typedef {{ smaller: number, larger: number, smallerNs: number, largerNs: number,
 *   perByte?: boolean }} Cliff
 * @typedef {Map<number, number>} Costs the nanoseconds of each case
 */

const TOLERANCE = 1.1;
const CONFIRMATIONS = 3;

/** @param {Cliff} cliff */
const heightOf = ({ smaller, larger, smallerNs, largerNs, perByte }) =>
  perByte ? largerNs / larger / (smallerNs / smaller) : smallerNs / largerNs;

/**
 * Holds each case against the cheapest of all larger ones, since a cliff may be many cases wide.
 * @param {Costs} costs
 * @returns {Cliff[]}
 */
function findCliffs(costs) {
  const cases = [...costs].sort(([a], [b]) => a - b);
  return cases
    .slice(0, -1)
    .map(([smaller, smallerNs], i) => {
      const [[larger, largerNs]] = cases.slice(i + 1).sort(([, a], [, b]) => a - b);
      return { smaller, larger, smallerNs, largerNs };
    })
    .filter((cliff) => heightOf(cliff) >= TOLERANCE);
}

/**
 * A threshold that starts too early is no cliff when every larger case pays for it too.
 * @param {Costs} costs
 * @returns {Cliff[]}
 */
function findSteps(costs) {
  const cases = [...costs].sort(([a], [b]) => a - b);
  return cases
    .slice(1)
    .map(([larger, largerNs], i) => {
      const [smaller, smallerNs] = cases[i];
      return { smaller, larger, smallerNs, largerNs, perByte: true };
    })
    .filter((step) => heightOf(step) >= TOLERANCE);
}

/**
 * Keeps the suspects that show again every time they are measured, with their mildest figures.
 * @param {Cliff[][]} suspects for each series
 * @param {(cases: number[][]) => Promise<Costs[]>} measure takes and gives an entry for each series
 */
async function confirmCliffs(suspects, measure) {
  let standing = suspects;
  for (let attempt = 0; attempt < CONFIRMATIONS; attempt++) {
    const costs = await measure(
      standing.map((cliffs) => [...new Set(cliffs.flatMap((c) => [c.smaller, c.larger]))]),
    );
    standing = standing.map((cliffs, i) =>
      cliffs
        .map((before) => {
          const [smallerNs, largerNs] = [before.smaller, before.larger].map((each) =>
            Number(costs[i].get(each)),
          );
          const now = { ...before, smallerNs, largerNs };
          return heightOf(now) < heightOf(before) ? now : before;
        })
        .filter((cliff) => heightOf(cliff) >= TOLERANCE),
    );
  }
  return standing;
}

module.exports = { CONFIRMATIONS, TOLERANCE, confirmCliffs, findCliffs, findSteps, heightOf };
