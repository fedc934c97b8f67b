name: Design Gate

# In the branch's protection, require the status "design-gate", not this job: GitHub does not count the job of a run
# that a sign-off has started.
on:
  pull_request:
  merge_group:
  # __AGAINST__
  # A pull request can restore only the caches of the branch that it goes into, so the base is built there.
  push:
    branches: [__BRANCH__]
  # __END__
  # A sign-off starts it again.
  workflow_dispatch:
    inputs:
      pull:
        description: The number of the pull request to comment on
        required: false

permissions:
  contents: read
  pull-requests: write
  statuses: write

concurrency:
  group: design-gate-${{ github.event.pull_request.number || inputs.pull || github.sha }}
  cancel-in-progress: true

defaults:
  run:
    working-directory: '__FOLDER__'

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      # The branch's own head, not the merge commit: a sign-off commits its captures there.
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          lfs: true
          persist-credentials: false
          # __AGAINST__
          fetch-depth: 0
          # __END__
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: __INSTALL__
        working-directory: '__LOCK_FOLDER__'
      - run: __RUN__ design-gate install-browser --with-deps
      - run: __BUILD__
      # __AGAINST__
      - id: base
        run: __RUN__ design-gate github base
        env:
          GITHUB_TOKEN: ${{ github.token }}
      # __END__
      - uses: actions/cache/restore@v5
        with:
          path: ~/.cache/design-gate
          key: __CACHE__-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: __CACHE__-
      - id: gate
        run: __RUN__ design-gate run --dir storybook-static --output .design-gate --require-reference --reporter html,junit__AGAINST__
        # __AGAINST__
        env:
          BASE: ${{ steps.base.outputs.ref }}
        # __END__
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/design-gate
          key: __CACHE__-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        run: __RUN__ design-gate publish storybook-static --output .design-gate
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        uses: actions/upload-artifact@v7
        with:
          name: design-gate
          path: '__FOLDER__/.design-gate'
          include-hidden-files: true
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        uses: actions/upload-artifact@v7
        with:
          name: storybook
          path: '__FOLDER__/storybook-static'
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        run: __RUN__ design-gate github comment --output .design-gate
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - if: ${{ !cancelled() }}
        run: __RUN__ design-gate github status --output .design-gate
        env:
          GITHUB_TOKEN: ${{ github.token }}
