stages: [build, gate, verdict]

default:
  image: node:22-bookworm
  before_script: [npm ci]

build:
  stage: build
  script: [npx --no storybook build --stats-json]
  artifacts:
    paths: [storybook-static]

gate:
  stage: gate
  parallel: 3
  script:
    - npx --no design-gate install-browser --with-deps
    - npx --no design-gate run --dir storybook-static --require-reference --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --output "shards/$CI_NODE_INDEX"
  # The merge gives the verdict, and fails if a shard is missing.
  allow_failure: true
  artifacts:
    when: always
    paths: [shards]

# To sign off, download this job's artifact, tick in .design-gate/report/index.html, and run the line that it gives
# in a terminal, with --from <the downloaded .design-gate>.
verdict:
  stage: verdict
  script:
    - npx --no design-gate merge shards/* --reporter html,junit
  artifacts:
    when: always
    paths: [.design-gate]
    reports:
      junit: .design-gate/junit.xml
