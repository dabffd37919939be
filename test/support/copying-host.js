'use strict';
// For --require: the addon then finds no V8 to hold memory with, so jobs copy, as on Windows.
const { dlopen } = process;
process.dlopen = (holder, ...rest) => {
  dlopen(holder, ...rest);
  holder.exports.canHoldStores = false;
};
