name: Design Gate

on: pull_request

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - run: npx --no storybook build --stats-json
      - uses: actions/upload-artifact@v7
        with: { name: storybook, path: storybook-static }

  gate:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v6
        with: { lfs: true }
      - uses: actions/setup-node@v6
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - run: npx --no design-gate install-browser --with-deps
      - uses: actions/download-artifact@v8
        with: { name: storybook, path: storybook-static }
      - uses: actions/cache@v5
        with:
          path: ~/.cache/design-gate
          key: design-gate-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: design-gate-${{ matrix.shard }}-
      # The merge gives the verdict, and fails if a shard is missing.
      - run: npx --no design-gate run --dir storybook-static --require-reference --shard ${{ matrix.shard }}/3 --output shard
        continue-on-error: true
      - uses: actions/upload-artifact@v7
        with: { name: 'shard-${{ matrix.shard }}', path: shard }

  verdict:
    needs: gate
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with: { lfs: true }
      - uses: actions/setup-node@v6
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - uses: actions/download-artifact@v8
        with: { pattern: 'shard-*', path: shards }
      - run: npx --no design-gate merge shards/* --reporter html,junit
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: { name: design-gate, path: .design-gate, include-hidden-files: true }
