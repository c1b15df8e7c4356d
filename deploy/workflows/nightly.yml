# Plays league.toml for up to five hours a night, each night from where the last one stopped.
# Copy it to .github/workflows/, add a long random secret named CARDHALL_CACHE_PASSWORD,
# and start the league by running the workflow once by hand, with new_league ticked.
# The report draws the ratings over the commits. Set anchor in league.toml to hold their scale still.
name: Nightly league

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      new_league:
        description: Start a new league, without any games played so far
        type: boolean
        default: false

permissions:
  contents: read

concurrency:
  group: nightly-league

jobs:
  league:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/cache/restore@v6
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
          CARDHALL_NEW_LEAGUE: ${{ inputs.new_league }}
        run: |
          : "${CARDHALL_CACHE_PASSWORD:?add a secret of this name to the repository}"
          if [ "$CARDHALL_NEW_LEAGUE" != true ]; then
            # The cache may only be out of reach tonight, and a new league would then replace the old one.
            if [ ! -f cardhall-run.enc ]; then
              echo "::error::The cache has no league to continue. To start one, run this workflow with new_league."
              exit 1
            fi
            openssl enc -d -aes-256-cbc -pbkdf2 -pass env:CARDHALL_CACHE_PASSWORD -in cardhall-run.enc | tar -xz
          fi
          rm -f cardhall-run.enc  # A bot whose dir is the whole checkout would count it among its files.

      # Install what your bots need here.
      - uses: YOUR-ACCOUNT/cardhall/deploy/action@main
        with:
          league: league.toml
          flags: --max-time 5h --label ${{ github.sha }}

      - id: seal
        name: Seal this run
        if: ${{ always() && steps.open.outcome == 'success' && hashFiles('cardhall-run/results.sqlite') != '' }}
        shell: bash
        env:
          CARDHALL_CACHE_PASSWORD: ${{ secrets.CARDHALL_CACHE_PASSWORD }}
        # The next night builds bots/ and libraries/ again. They are large, and a full cache drops entries.
        run: |
          tar -cz --exclude=cardhall-run/bots --exclude=cardhall-run/libraries cardhall-run |
            openssl enc -aes-256-cbc -pbkdf2 -pass env:CARDHALL_CACHE_PASSWORD -out cardhall-run.enc

      - if: ${{ always() && steps.seal.outcome == 'success' }}
        uses: actions/cache/save@v6
        with:
          path: cardhall-run.enc
          key: league-${{ github.run_id }}-${{ github.run_attempt }}
