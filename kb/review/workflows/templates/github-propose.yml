# Scans after each push, and proposes what changed. Written by `kb ci init`, and yours to edit.
name: kb propose

on:
  push:
    branches: ["%{source}"]
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: kb-propose

jobs:
  kb-propose:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          # With the workflow's own token, the checks on a proposal wait for someone to start them.
          token: ${{ secrets.KB_TOKEN || github.token }}
%{setup}
      - name: Scan and propose
        env:
          GH_TOKEN: ${{ secrets.KB_TOKEN || github.token }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          kb scan
          kb propose
