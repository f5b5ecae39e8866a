# A tag such as v0.1.0 drafts a release with the command and the wheel for each platform.
name: release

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
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          # The oldest runners, so that the command needs no recent glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
    runs-on: ${{ matrix.os }}
    env:
      NAME: warmath-${{ matrix.target }}
      # Windows then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Build and pack the command
        run: |
          rustup update stable --no-self-update
          cargo +stable install --locked --path crates/cli --root installed
          mkdir -p dist "$NAME"
          cp -r installed/bin/* README.md LICENSE-* docs examples "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: stable
          args: --release --locked --out dist

      - name: Pack the Python sources
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist

      - name: Test the wheel, and compare it with the command
        run: |
          python -m pip install "$(echo dist/*.whl)[all]" pytest
          python -m pytest
          fight=(sim examples/wc3/heroes.toml -n 1000 --json)
          "$NAME/warmath" "${fight[@]}" > "odds-$NAME.json"
          python -m warmath "${fight[@]}" | cmp - "odds-$NAME.json"

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            dist
            odds-*.json

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Check that every platform played the same battles
        # By their digests, since an interval's last digits depend on the platform's logarithms.
        run: jq --exit-status --slurp 'map(.digest) | all and (unique | length == 1)' odds-*.json
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cd dist
          sha256sum -- * > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
