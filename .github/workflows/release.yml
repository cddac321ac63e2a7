# Builds a wheel and a bare binary for each platform, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --out wheels
      - name: Install the wheel, pack its binary, and diff two logs with each
        env:
          TARGET: ${{ matrix.target }}
        run: |
          python -m pip install --no-index --find-links wheels builddrift
          builddrift diff fixtures/rocm-docs/old.log fixtures/rocm-docs/new.log
          mkdir dist && cp wheels/*.whl dist/
          python -m zipfile --extract dist/*.whl unpacked
          cp LICENSE unpacked/*.data/scripts/
          # zipfile drops the run bit.
          chmod +x unpacked/*.data/scripts/builddrift*
          tar -czf "dist/builddrift-$TARGET.tar.gz" -C unpacked/*.data/scripts .
          mkdir packed && tar -xzf "dist/builddrift-$TARGET.tar.gz" -C packed
          packed/builddrift diff fixtures/rocm-docs/old.log fixtures/rocm-docs/new.log
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: List the checksums, which the action holds a download against
        working-directory: dist
        run: sha256sum builddrift-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
