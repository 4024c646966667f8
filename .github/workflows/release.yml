name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: make test release
        env:
          CHROME: google-chrome
      - name: The tag names the version in the code
        run: test "$(build/toolreplay --version)" = "toolreplay ${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" build/release/* --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
