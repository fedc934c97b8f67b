name: Design Gate sign-off

# This runs for anyone's comment, with a token that can write. So it runs only the default branch's code, and the
# command checks the commenter's access and reads the comment from the event's file.
on:
  issue_comment:
    types: [created]

permissions:
  actions: write
  contents: write
  pull-requests: write

defaults:
  run:
    working-directory: '__FOLDER__'

jobs:
  sign-off:
    if: >-
      github.event.issue.pull_request &&
      (contains(github.event.comment.body, 'design-gate accept') ||
      contains(github.event.comment.body, 'design-gate diverge'))
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: __INSTALL__ __WITHOUT_SCRIPTS__
        working-directory: '__LOCK_FOLDER__'
      - run: __RUN__ design-gate github sign-off
        env:
          GITHUB_TOKEN: ${{ github.token }}
