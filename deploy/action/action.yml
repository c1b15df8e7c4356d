name: Cardhall
description: Plays a league or a gate, writes the job summary and keeps the report.

inputs:
  league:
    description: A league file to play. Give this, or game, candidate and baseline.
    default: ""
  game:
    description: The gate's game, such as gin-rummy.
    default: ""
  candidate:
    description: >-
      The bot to judge. A folder with a bot.toml, a zip or tar file of one, a folder as it is in a commit
      (git:REF:PATH), a command line, or a house bot.
    default: ""
  baseline:
    description: The bot to judge it against, in the same forms. A commit must be in the checkout.
    default: ""
  flags:
    description: More flags for the command, such as --no-worse --skip-identical. Split as a shell would, and never run by one.
    default: ""
  undecided:
    description: Whether a gate that ends undecided should pass or fail. One that played no deal always fails.
    default: fail
  public:
    description: >-
      If true, the report leaves out logs, commands and paths, as an unfinished league's always does.
      If false, it keeps them. If auto, it leaves them out unless the repository is private.
    default: auto
  out:
    description: The run's folder.
    default: cardhall-run
  artifact:
    description: The name under which the report is kept, which must differ between uses in one run. If empty, it is not kept.
    default: cardhall-report

outputs:
  verdict:
    description: For a gate, yes, no or undecided.
    value: ${{ steps.play.outputs.verdict }}
  finished:
    description: Whether the run came to its end, as true or false.
    value: ${{ steps.play.outputs.finished }}
  report:
    description: A folder with report.html, summary.md, standings.json, standings.csv, junit.xml and a gate's verdict.json.
    value: ${{ steps.play.outputs.report }}

runs:
  using: composite
  steps:
    # Cardhall gets a Python of its own. The bots keep the job's, with its packages. uv's runs wherever it is
    # put, and setup-python's needs the libraries and the paths of GitHub's own machines.
    - id: uv
      uses: astral-sh/setup-uv@v7
      with:
        version: "0.12.21"
        enable-cache: false
        ignore-empty-workdir: true

    - id: install
      name: Install Cardhall
      shell: bash
      env:
        CARDHALL_UV: ${{ steps.uv.outputs.uv-path }}
        CARDHALL_FLAGS: ${{ inputs.flags }}
      run: |
        cd "$GITHUB_ACTION_PATH/../.."  # So that uv reads none of the job's own project.
        extra=""
        if [[ "$CARDHALL_FLAGS" == *--cluster* ]]; then extra="[cluster]"; fi
        export UV_PYTHON_PREFERENCE="${UV_PYTHON_PREFERENCE:-only-managed}"
        "$CARDHALL_UV" venv --quiet --no-project --clear --seed --python 3.11 "$RUNNER_TEMP/cardhall"
        "$CARDHALL_UV" pip install --quiet --python "$RUNNER_TEMP/cardhall" --constraint constraints.txt ".$extra"

    - id: play
      name: Play
      shell: bash
      env:
        CARDHALL_LEAGUE: ${{ inputs.league }}
        CARDHALL_GAME: ${{ inputs.game }}
        CARDHALL_CANDIDATE: ${{ inputs.candidate }}
        CARDHALL_BASELINE: ${{ inputs.baseline }}
        CARDHALL_FLAGS: ${{ inputs.flags }}
        CARDHALL_UNDECIDED: ${{ inputs.undecided }}
        CARDHALL_PUBLIC: ${{ inputs.public }}
        CARDHALL_PRIVATE_REPOSITORY: ${{ github.event.repository.private }}
        CARDHALL_OUT: ${{ inputs.out }}
      run: exec "$RUNNER_TEMP/cardhall/bin/python" "$GITHUB_ACTION_PATH/play.py"

    - name: Keep the report
      if: ${{ !cancelled() && steps.play.outputs.report != '' && inputs.artifact != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.play.outputs.report }}
