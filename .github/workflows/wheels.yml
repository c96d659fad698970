# Builds the wheels and archives, and takes a wheel through its steps on each system.
# For a tag they are attached to a draft release, which a person then publishes.
name: wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # git describe names the release
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Build for every platform
        if: github.ref_type == 'tag'
        run: VERSION=$GITHUB_REF_NAME scripts/release
      - name: Build for the platforms that are tried
        if: github.ref_type != 'tag'
        run: scripts/release linux/amd64 darwin/arm64 windows/amd64
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: python -m pip install numpy gymnasium
      - run: python e2e/authoring/wheel_steps.py dist

  release:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
