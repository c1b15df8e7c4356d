# Plays league.toml for up to five hours a night, each night from where the last one stopped.
# Copy it to .github/workflows/, and add a long random secret named CARDHALL_CACHE_PASSWORD.
name: Nightly league

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly-league

jobs:
  league:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/cache/restore@v4
        with:
          path: cardhall-run.enc
          key: league-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: league-

      # The store holds the secret seed, and any pull request can read the cache. So it is kept encrypted.
      - id: open
        name: Open the last run
        shell: bash
        env:
          CARDHALL_CACHE_PASSWORD: ${{ secrets.CARDHALL_CACHE_PASSWORD }}
        run: |
          : "${CARDHALL_CACHE_PASSWORD:?add a secret of this name to the repository}"
          if [ -f cardhall-run.enc ]; then
            openssl enc -d -aes-256-cbc -pbkdf2 -pass env:CARDHALL_CACHE_PASSWORD -in cardhall-run.enc | tar -xz
            rm cardhall-run.enc  # A bot whose dir is the whole checkout would count it among its files.
          fi

      # Install what your bots need here.
      - uses: YOUR-ACCOUNT/cardhall/deploy/action@main
        with:
          league: league.toml
          flags: --max-time 5h
          public: true

      - id: seal
        name: Seal this run
        if: ${{ always() && steps.open.outcome == 'success' && hashFiles('cardhall-run/results.sqlite') != '' }}
        shell: bash
        env:
          CARDHALL_CACHE_PASSWORD: ${{ secrets.CARDHALL_CACHE_PASSWORD }}
        run: tar -cz cardhall-run | openssl enc -aes-256-cbc -pbkdf2 -pass env:CARDHALL_CACHE_PASSWORD -out cardhall-run.enc

      - if: ${{ always() && steps.seal.outcome == 'success' }}
        uses: actions/cache/save@v4
        with:
          path: cardhall-run.enc
          key: league-${{ github.run_id }}-${{ github.run_attempt }}
