# Publishes the reviewed knowledge as a site, which may be public. Written by `kb ci init --pages`, and yours to edit.
name: kb pages

on:
  push:
    branches: ["%{source}"]
  # A merge into the knowledge starts no workflow of this branch.
  schedule:
    - cron: "43 */6 * * *"
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: kb-pages

jobs:
  kb-pages:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
%{setup}
      - name: Write the site
        run: kb ui --out kb-site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: kb-site
      - id: deploy
        uses: actions/deploy-pages@v4
