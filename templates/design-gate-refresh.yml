name: Design Gate refresh

# Start it by hand, on the branch that upgrades the browser, the fonts or design-gate.
on: workflow_dispatch

permissions:
  contents: read

defaults:
  run:
    working-directory: '__FOLDER__'

jobs:
  refresh:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: __INSTALL__
        working-directory: '__LOCK_FOLDER__'
      - run: __RUN__ design-gate install-browser --with-deps
      - run: __BUILD__
      - run: __RUN__ design-gate refresh --dir storybook-static
      - uses: actions/upload-artifact@v7
        with:
          name: design-ref
          path: '__FOLDER__/design-ref'
          include-hidden-files: true

  # It can write, so it runs none of the project's code.
  commit:
    needs: refresh
    runs-on: ubuntu-24.04
    permissions:
      actions: write
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
      - run: rm -r design-ref
      - uses: actions/download-artifact@v8
        with:
          name: design-ref
          path: '__FOLDER__/design-ref'
      - run: |
          git add --all design-ref
          git diff --cached --quiet && exit 0
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit -m 'Refresh the baselines'
          git push
          gh workflow run design-gate.yml --ref "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
