# Builds every platform's packages, and drafts a release for a tag. See docs/release.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  package:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    container:
      image: ${{ matrix.container }}
      # The tests hide the checkout in a mount namespace, and look for processes that were left behind.
      options: --privileged --init
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system that a .deb is for decides its glibc.
          - platform: linux-x86_64
            runner: ubuntu-24.04
            container: "rust:1.95-bookworm"
            task: verify-package
          - platform: linux-aarch64
            runner: ubuntu-24.04-arm
            container: "rust:1.95-bookworm"
            task: verify-package
          - platform: windows-x86_64
            runner: windows-2025
            task: package
          - platform: darwin-aarch64
            runner: macos-15
            task: package
          - platform: darwin-x86_64
            runner: macos-15-intel
            task: package
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        shell: bash
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install --profile minimal --no-self-update ${{ env.RUSTUP_TOOLCHAIN }}

      - name: Import Apple's certificate
        if: runner.os == 'macOS' && vars.APPLE_SIGNING_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/certificate.p12"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" "$keychain"
          security list-keychains -d user -s "$keychain" login.keychain-db

      - name: Package
        run: cargo xtask ${{ matrix.task }}
        env:
          MAKELORE_UPDATE_KEY: ${{ vars.MAKELORE_UPDATE_KEY }}
          MAKELORE_UPDATE_FEED: ${{ vars.MAKELORE_UPDATE_FEED }}
          APPLE_SIGNING_IDENTITY: ${{ runner.os == 'macOS' && vars.APPLE_SIGNING_IDENTITY || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ vars.APPLE_TEAM_ID }}

      - name: Install silently, and check what was installed
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          Start-Process (Get-Item release/*-setup.exe) -ArgumentList /S -Wait
          Set-Location "$env:LOCALAPPDATA/Makelore"
          ./makelore-cli.exe check
          ./resources/node/npm.cmd --version
          ./resources/python/python3.exe -c "import sqlite3, ssl"
          ./resources/uv/uv.exe --version
      - name: Mount the disk image, and check what it holds
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" release/*.dmg
          cd "$RUNNER_TEMP/image/Makelore.app"
          codesign --verify --strict .
          Contents/MacOS/makelore-cli check
          PATH="$PWD/Contents/Resources/resources/node/bin:/usr/bin:/bin" npm --version

      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: release/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    # Holds the private key, which no build script or test ever sees.
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm ci --ignore-scripts --prefix ui
      - uses: actions/download-artifact@v5
        with:
          path: release
      - name: Sign the updates
        if: vars.MAKELORE_UPDATE_KEY != ''
        env:
          TAURI_SIGNING_PRIVATE_KEY: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY_PASSWORD: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY_PASSWORD }}
        run: |
          for package in release/*/*.deb release/*/*-setup.exe release/*/*.app.tar.gz; do
            ui/node_modules/.bin/tauri signer sign --app-version "${GITHUB_REF_NAME#v}" "$package"
          done
      - name: Draft the release
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cat ./*/SHA256SUMS > SHA256SUMS
          rm ./*/SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --title "Makelore ${GITHUB_REF_NAME#v}" --notes "" SHA256SUMS ./*/*
