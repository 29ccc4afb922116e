# Checks that every record can be read. Written by `kb ci init`, and yours to edit.
name: kb validate

on:
  pull_request:
    branches: ["%{knowledge}"]

permissions:
  contents: read

jobs:
  kb-validate:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
%{setup}
      - name: Validate the records
        run: kb validate HEAD
