name: Release

on:
  push:
    tags: ["v*"]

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
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: macos-26, name: macos-arm64 }
          - { os: windows-2025, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    env:
      BUNDLE: greenroom-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - run: cargo build --release --locked --features audio
      - name: Play the demo
        run: |
          target/release/greenroom new --demo "$RUNNER_TEMP/demo"
          target/release/greenroom test "$RUNNER_TEMP/demo"
      - name: Bundle
        run: |
          mkdir -p "$BUNDLE"/{completions,runtime} dist
          cp -r README.md LICENSE-* docs screenshots "$BUNDLE"
          cargo vendor --quiet --locked --versioned-dirs
          find vendor -type f '(' -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \
            -o -path '*fonts*.txt' ')' -exec tail -n +1 {} + > "$BUNDLE/THIRD-PARTY.txt"
          for pair in bash:greenroom.bash zsh:_greenroom fish:greenroom.fish powershell:greenroom.ps1; do
            target/release/greenroom completions "${pair%:*}" > "$BUNDLE/completions/${pair#*:}"
          done
          cp crates/runtime/include/greenroom.h "$BUNDLE/runtime"
          find target/release -maxdepth 1 -type f -name '*greenroom_runtime*' \
            ! -name '*.d' ! -name '*.rlib' -exec cp {} "$BUNDLE/runtime" ';'
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/greenroom.exe "$BUNDLE"
            7z a "dist/$BUNDLE.zip" "$BUNDLE"
          else
            cp target/release/greenroom "$BUNDLE"
            mkdir "$BUNDLE/assets" && cp assets/greenroom.desktop assets/icon.svg "$BUNDLE/assets"
            tar czf "dist/$BUNDLE.tar.gz" "$BUNDLE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: "Pack the C# package with the native libraries"
        run: |
          mkdir bundles
          for bundle in dist/*.tar.gz; do tar xzf "$bundle" -C bundles; done
          unzip -q dist/*.zip -d bundles
          python3 packages/csharp/Tools~/pack.py "dist/greenroom-$GITHUB_REF_NAME-csharp.tgz" bundles
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd dist
          sha256sum greenroom-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes -- *
