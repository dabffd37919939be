name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The committed prebuilds, as users get them. On macOS the addon is off until it is asked for.
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
        node: [20, 22, 24, 26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run test:system -- platforms tarball npm-tarball npm-ignore-scripts bench workers fallback no-binary
      - if: runner.os != 'macOS'
        run: npm test -- --forbid-only --reporter dot
      - if: runner.os == 'macOS'
        env:
          AESNI_BACKEND: native
        run: |
          node bin/aesni.js info
          npm test -- --forbid-only --reporter dot

  # The sources, on the system that .ci/run is written for.
  sources:
    runs-on: ubuntu-24.04
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      # It skips, and lists, the steps that read files from outside the repository.
      - run: bash .ci/run

  # The sources on a real ARM processor, which .ci/run only emulates.
  sources-arm:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run compile
      # Without this, the tests could pass on the fallback.
      - run: AESNI_BACKEND=native node bin/aesni.js info
      - run: npm test -- --forbid-only --reporter dot
      - run: npm run test:native -- arm-harness
      - run: npm run test:system -- soak --short
