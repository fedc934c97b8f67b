name: Design Gate

on:
  pull_request:
  # A sign-off starts it again.
  workflow_dispatch:
    inputs:
      pull:
        description: The number of the pull request to comment on
        required: false

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: design-gate-${{ github.head_ref || github.ref_name }}
  cancel-in-progress: true

defaults:
  run:
    working-directory: '__FOLDER__'

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      # The branch's own head, not the merge commit: a sign-off commits its captures there.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          lfs: true
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: __INSTALL__
        working-directory: '__LOCK_FOLDER__'
      - run: npx playwright install chromium --only-shell --with-deps
      - run: npx storybook build --stats-json
      - id: gate
        run: npx design-gate run --dir storybook-static --output .design-gate --require-reference --reporter html,junit
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        run: npx design-gate publish storybook-static --output .design-gate
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: design-gate
          path: '__FOLDER__/.design-gate'
          include-hidden-files: true
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: storybook
          path: '__FOLDER__/storybook-static'
      - if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        run: npx design-gate github comment --output .design-gate
        env:
          GITHUB_TOKEN: ${{ github.token }}
