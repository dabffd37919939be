'use strict';
// Stands in for a runtime that refuses external ArrayBuffers, as Electron does. For Linux.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const REAL = 'napi_create_external_arraybuffer';
// Node's own symbols win over a preloaded library's, so a copy of the addon imports another name.
const MOCK = 'mock_create_external_arraybuffer';
const NO_EXTERNAL_BUFFERS_ALLOWED = 22;
const SOURCE = `#include <unistd.h>
extern "C" int ${MOCK}() {
  write(2, "refused\\n", 8);
  return ${NO_EXTERNAL_BUFFERS_ALLOWED};
}`;

/** The environment for such a process. Each refusal prints "refused" on stderr. */
function refusingExternalBuffers(binary, folder) {
  const env = {
    AESNI_ADDON: path.join(folder, 'aesni.node'),
    LD_PRELOAD: path.join(folder, 'mock.so'),
  };
  const bytes = fs.readFileSync(binary, 'latin1');
  assert.ok(bytes.includes(REAL));
  fs.writeFileSync(env.AESNI_ADDON, bytes.replaceAll(REAL, MOCK), 'latin1');
  execFileSync('g++', ['-w', '-shared', '-fPIC', '-xc++', '-', '-o', env.LD_PRELOAD], {
    input: SOURCE,
  });
  return env;
}

module.exports = { refusingExternalBuffers };
