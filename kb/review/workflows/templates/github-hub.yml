# Joins the graphs of the linked repositories. Written by `kb ci init --hub`, and yours to edit.
name: kb hub

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: kb-hub

jobs:
  kb-hub:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
%{setup}
      - name: Join the graphs
        env:
          KB_READ_TOKEN: ${{ secrets.KB_READ_TOKEN || github.token }}
        run: |
          # Only this forge gets the token, and git reads it from the environment.
          export GIT_CONFIG_GLOBAL="$RUNNER_TEMP/kb-gitconfig"
          git config --global "credential.$GITHUB_SERVER_URL.helper" \
            "!f() { echo username=x-access-token; echo \"password=\$KB_READ_TOKEN\"; }; f"
          git config --global "url.$GITHUB_SERVER_URL/.insteadOf" "git@${GITHUB_SERVER_URL#*://}:"
          kb projects update --strict || status=$?
          kb graph --json > kb-graph.json
          exit "${status:-0}"
      - uses: actions/upload-artifact@v4
        # One repository that cannot be reached fails the job, and the rest are still served.
        if: ${{ !cancelled() }}
        with:
          name: kb-graph
          path: kb-graph.json
