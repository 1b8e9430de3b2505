name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: bash .ci/run
      - name: Install from the git URL
        run: packaging/check-install "git+file://$GITHUB_WORKSPACE@$GITHUB_SHA"

  app:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    needs: checks
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: packaging/linux/build
      - name: Get Tesseract and Inno Setup
        if: runner.os == 'Windows'
        run: choco install --no-progress -y tesseract innosetup
      - name: Get Tesseract
        if: runner.os == 'macOS'
        run: brew install tesseract
      - if: runner.os != 'Linux'
        shell: bash
        run: |
          python -m pip install ".[app]"
          python packaging/build_app.py
      - uses: actions/upload-artifact@v4
        with:
          name: pdfvision-${{ runner.os }}
          path: dist/pdfvision-*
          if-no-files-found: error
