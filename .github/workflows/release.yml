# Builds the wheels, the source distribution and the programs, runs the example with each, and on a
# version tag attaches them to a draft release. It publishes to no package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, name: linux-aarch64 }
          - { runner: macos-15-intel, name: macos-x86_64 }
          - { runner: macos-15, name: macos-aarch64 }
          - { runner: windows-2022, name: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build the program
        run: |
          rustup update --no-self-update stable
          cargo +stable install --locked --path crates/catlens-cli --root program
          cp LICENSE-* program/bin
          mkdir dist
          tar -czf "dist/catlens-${{ matrix.name }}.tar.gz" -C program/bin .
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir wheel-target
          manylinux: auto
      - name: Build the source distribution
        if: matrix.name == 'linux-x86_64'
        run: pipx run maturin sdist --out dist
      - name: Run the example with the program and with the wheel
        run: |
          python -m pip install dist/*.whl
          cd examples/phosphines
          for catlens in ../../program/bin/catlens catlens; do
            "$catlens" fit results.csv --target 'ee (%)' --join ligand=ligands.csv
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
