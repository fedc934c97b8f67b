name: Design Gate sign-off

# This runs for anyone's comment, with a token that can write. So it runs only the default branch's code, and the
# command checks the commenter's access and reads the comment from the event's file.
on:
  issue_comment:
    types: [created]
  workflow_run:
    workflows: [Design Gate]
    types: [completed]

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

  # A fork's token cannot set the required status, so this passes on how its run ended. It checks nothing out.
  fork-status:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository &&
      contains(fromJSON('["success", "failure", "timed_out"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-24.04
    permissions:
      statuses: write
    steps:
      - run: gh api "repos/$GITHUB_REPOSITORY/statuses/$SHA" -f context=design-gate -f state="$STATE" -f target_url="$RUN_URL"
        working-directory: .
        env:
          GH_TOKEN: ${{ github.token }}
          SHA: ${{ github.event.workflow_run.head_sha }}
          STATE: ${{ github.event.workflow_run.conclusion == 'success' && 'success' || 'failure' }}
          RUN_URL: ${{ github.event.workflow_run.html_url }}
