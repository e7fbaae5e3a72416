name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests of upgrades build the last release from the history.
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # bin/test installs PostgreSQL, RabbitMQ and Redis with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install --yes mariadb-server
      # The tests of a full disk mount one in a namespace of their own.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bin/test --all
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-reports
          path: "**/target/surefire-reports/"
