# This workflow has never run, and neither have the Windows and macOS recipes that it calls.
name: Packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Linux, runner: ubuntu-24.04 }
          - { name: Windows (untested), runner: windows-latest }
          - { name: macOS (untested), runner: macos-latest }
    env:
      HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes appstream desktop-file-utils
      - if: runner.os != 'Windows'
        run: packaging/build --homepage "$HOMEPAGE"

      # packaging/setup does not run on Windows, where PyPI's PyTorch is the CPU build.
      - if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          python -m pip install --no-deps --requirement packaging/requirements.lock \
            "$(sed -n 's/^TORCH = "\(.*\)".*/\1/p' packaging/prepare.py)"
          python -m pip install --no-deps --no-build-isolation --editable .
          PATH="$PATH:/c/Program Files (x86)/NSIS" PYTHONPATH=packaging python -P -m installers --homepage "$HOMEPAGE"

      - name: Install the .deb, and see that AppArmor lets its sandbox start
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=1
          /usr/lib/banyan-desktop/bin/banyan-python -c '
          from banyan_desktop.workspace.sandbox import Sandbox
          sandbox = Sandbox.probe()
          assert sandbox.working, sandbox.problem'

      - uses: actions/upload-artifact@v4
        with:
          name: banyan-${{ runner.os }}
          path: dist/
          compression-level: 0
