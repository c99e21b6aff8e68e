name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # A second copy of every wheel would only fill the runner's disk.
      PIP_NO_CACHE_DIR: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # The default build brings gigabytes of CUDA libraries. The Makefile keeps the one that it finds here.
      - name: Install PyTorch's CPU build
        run: |
          torch=$(grep -o -m 1 'torch==[0-9.]*' Makefile)
          python3 -m venv .venv
          .venv/bin/pip install --quiet "$torch" --index-url https://download.pytorch.org/whl/cpu
      - run: make lint test
      - run: make docs
