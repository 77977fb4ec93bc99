name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      publish:
        description: Publish the sample to GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  test:
    # The image has rustup, Node.js, Chrome and Firefox. ./dev installs the rest.
    runs-on: ubuntu-22.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build the last release.
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/lookout
            ~/.cargo/registry
          key: tools-${{ hashFiles('dev', 'Cargo.lock') }}
          restore-keys: tools-
      - run: sudo apt-get update
      - run: .ci/run
        env:
          CHROMIUM: google-chrome
      - if: inputs.publish
        uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  publish:
    if: inputs.publish
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
