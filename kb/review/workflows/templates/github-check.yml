# Holds each pull request of code to the team's decisions. Written by `kb ci init`, and yours to edit.
name: kb check

on:
  pull_request:
    branches-ignore: ["%{knowledge}", "%{proposals}**"]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: kb-check-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  kb-check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          # Every branch, the knowledge too, with its whole history.
          fetch-depth: 0
          persist-credentials: false
%{setup}
      - name: Check the change
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          # A fork's token cannot comment, so its result is only in the job's summary.
          MAY_COMMENT: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
        run: |
          options=(--strict --format markdown)
          if [ "$MAY_COMMENT" = true ]; then options+=(--comment); fi
          kb check --diff "refs/remotes/origin/$GITHUB_BASE_REF" "${options[@]}" | tee -a "$GITHUB_STEP_SUMMARY"
