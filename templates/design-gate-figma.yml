name: Design Gate Figma

# Keeps one pull request up to date with Figma's changes. It needs the secret FIGMA_TOKEN, and the repository's setting
# "Allow GitHub Actions to create and approve pull requests". Without the secret it does nothing.
on:
  schedule:
    - cron: '17 6 * * 1-5'
  workflow_dispatch:

permissions: {}

concurrency: design-gate-figma

jobs:
  token:
    runs-on: ubuntu-24.04
    outputs:
      present: ${{ steps.secret.outputs.present }}
    steps:
      - id: secret
        run: echo "present=$PRESENT" >> "$GITHUB_OUTPUT"
        env:
          PRESENT: ${{ secrets.FIGMA_TOKEN != '' }}

  sync:
    needs: token
    if: needs.token.outputs.present == 'true'
    runs-on: ubuntu-24.04
    permissions:
      actions: write
      contents: write
      pull-requests: write
    defaults:
      run:
        working-directory: '__FOLDER__'
    steps:
      # The default branch, whichever one the run was started on: no pull request's code runs beside the tokens.
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.repository.default_branch || github.ref }}
          lfs: true
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: __INSTALL__
        working-directory: '__LOCK_FOLDER__'
      - run: __RUN__ design-gate install-browser --with-deps
      - run: __BUILD__
      - id: sync
        run: __RUN__ design-gate github sync --dir storybook-static --output .design-gate
        env:
          FIGMA_TOKEN: ${{ secrets.FIGMA_TOKEN }}
      # It fails where the design has moved. The next step records that.
      - if: steps.sync.outputs.changed == 'true'
        continue-on-error: true
        run: __RUN__ design-gate run --dir storybook-static --output .design-gate__SELF__
      - if: steps.sync.outputs.changed == 'true'
        run: __RUN__ design-gate diverge --moved design --todo --reason "the design changed" --output .design-gate
      - run: __RUN__ design-gate github pull --output .design-gate
        env:
          GITHUB_TOKEN: ${{ github.token }}
