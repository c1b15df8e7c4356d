# Fails a pull request whose bot plays worse than the branch that it would join.
# Copy it to .github/workflows/. It expects a folder `bot` with a bot.toml.
name: No worse than main

on: pull_request # Never pull_request_target: this runs the pull request's code.

permissions:
  contents: read

concurrency:
  group: no-worse-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # HEAD is then the pull request merged into its base, and HEAD^1 is that base.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      # Install what your bot needs here.
      - uses: YOUR-ACCOUNT/cardhall/deploy/action@main
        with:
          game: gin-rummy
          candidate: git:HEAD:bot
          baseline: git:HEAD^1:bot
          flags: --no-worse --by-rounds --skip-identical --fail-on-fault --max-time 50m
