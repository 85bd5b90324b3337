name: Review entries

# This event runs the workflow and the code of this repository, never the pull request's.
# Of the pull request, one JSON file is read, as data. Do not check out its branch here.
on:
  pull_request_target:
    types: [opened, synchronize, reopened, labeled, unlabeled]
    paths: [data/model-performance.json]

permissions: {}

concurrency:
  group: review-entries-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  # It replays a stranger's commands in the sandbox, so it can write nothing and saves no cache.
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install and build
        run: npm run build
      - name: Fetch the entries
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: node .github/scripts/fetch-entries.js "$RUNNER_TEMP/pull-request"
      - name: Review
        working-directory: ${{ runner.temp }}/pull-request
        env:
          ALLOW_CHANGES: ${{ contains(github.event.pull_request.labels.*.name, 'allow-changes') && 'yes' || '' }}
        run: >-
          node "$GITHUB_WORKSPACE/bin/vloc.js" review data/model-performance.json --base base.json
          --whole-file --fetch --replay 20 --format github --markdown-file report.md ${ALLOW_CHANGES:+--allow-changes}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/pull-request/report.md
          if-no-files-found: ignore

  # The only job that can write. It installs nothing, and handles only the report's text.
  comment:
    needs: review
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          name: report
          path: ${{ runner.temp }}/report
      - name: Post or update the comment
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: node .github/scripts/post-comment.js "$RUNNER_TEMP/report/report.md"
