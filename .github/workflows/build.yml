name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: make web
      - run: tar czf skelview-web.tar.gz --directory target web
      - uses: actions/upload-artifact@v4
        with:
          name: skelview-web
          path: skelview-web.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: web-viewer
          path: target/web-viewer.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web

  pages:
    if: github.ref == 'refs/heads/main'
    needs: [test, web]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  build:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - if: runner.os != 'Linux'
        name: Test all that needs no ffmpeg
        run: cargo test --locked -- --skip films
      - uses: actions/download-artifact@v4
        with:
          name: web-viewer
          path: target
      - run: cargo build --locked --release
      - name: Pack
        run: |
          name=skelview-$RUNNER_OS-$RUNNER_ARCH
          mkdir "$name"
          cp "target/release/skelview$([ "$RUNNER_OS" != Windows ] || echo .exe)" README.md LICENSE-* "$name"
          cp -r docs assets/desktop "$name"
          tar czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: skelview-${{ runner.os }}
          path: skelview-*.tar.gz

  wheel:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: web-viewer
      - run: mv web-viewer.html python/skelview/viewer.html
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out wheels
          manylinux: "2_28"
      - run: pip install wheels/*.whl && python tests/python/with_numpy_alone.py
      - uses: actions/upload-artifact@v4
        with:
          name: skelview-wheel-${{ runner.os }}
          path: wheels/*.whl

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, build, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: skelview-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" skelview-* --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
