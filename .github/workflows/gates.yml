name: gates

on: [push, pull_request]

permissions:
  contents: read

jobs:
  gates:
    # External sets are not in the repository. To judge on them, set two repository variables:
    # PIIGATE_RUNNER, the label of a runner that has them, and PIIGATE_EXTERNAL, their folder.
    runs-on: ${{ vars.PIIGATE_RUNNER || 'ubuntu-latest' }}
    env:
      PIIGATE_EXTERNAL: ${{ vars.PIIGATE_EXTERNAL }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install -r gates/requirements.txt
      - run: python -m pytest gates --live --summary-file="$GITHUB_STEP_SUMMARY"
        shell: bash  # on a Windows runner too
