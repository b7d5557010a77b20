name: CI
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 6 * * 1" # the conda environment is unpinned, so it can go stale without a commit

permissions:
  contents: read

jobs:
  # A job for each, so that no target leans on another's packages.
  pinned:
    strategy:
      fail-fast: false
      matrix:
        target:
          - check
          - test
          - test-browser # which builds the site. GitHub's image has chromium and npm.
          - test-install
          - test-autograder
          - test-homework
          - lab present notebooks ARGS=--no-open ONLY=01
          - author ARGS=--show-config
          - benchmark ARGS=--help
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make ${{ matrix.target }}

  other-versions:
    strategy:
      fail-fast: false
      matrix:
        target: [test-colab, test-conda, test-newest]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
      - run: make ${{ matrix.target }}
        shell: bash -el {0}

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -c constraints.txt -e ".[test]"
      - run: python -m pytest -n 2

  # Needs Settings > Pages > Source: GitHub Actions.
  publish:
    if: github.event_name == 'push'
    needs: pinned
    runs-on: ubuntu-latest
    concurrency: publish
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: pages
        uses: actions/configure-pages@v6
      - run: make site URL="$ADDRESS"
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
      - name: Replace the gh-pages branch, from which Colab opens the notebooks
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          git --work-tree=site add --all --force
          commit=$(git commit-tree -m "Publish $GITHUB_SHA" "$(git write-tree)")
          git push --force origin "$commit:refs/heads/gh-pages"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
