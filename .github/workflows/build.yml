name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  verify:
    name: JDK ${{ matrix.java }}, ${{ matrix.server }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        java: [17, 25]
        server: [dynalite, localstack]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: matrix.server == 'dynalite'
        run: .ci/run
      - if: matrix.server == 'localstack'
        run: mvn --batch-mode --no-transfer-progress verify -Plocalstack -pl dynamodb-adapter
      - if: failure()
        uses: actions/upload-artifact@v5
        with:
          name: reports-${{ matrix.java }}-${{ matrix.server }}
          path: "*/target/*-reports"

  release-check:
    name: release/check ${{ matrix.part }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        part: [package, versions, upgrade, postgres]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The upgrade builds the first release.
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: PATH=$PATH:$(pg_config --bindir) release/check ${{ matrix.part }}
