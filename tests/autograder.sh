#!/usr/bin/env bash
# Run the recipe of docs/grading.md through nbgrader, in a new environment outside the checkout.
set -euo pipefail
python=${1:-python3}
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_DISABLE_PIP_VERSION_CHECK=1 OMP_NUM_THREADS=1

"$python" -m venv venv
venv/bin/pip install --quiet -c "$repository/constraints.txt" "$repository" 'nbgrader==0.9.*'
PATH="$PWD/venv/bin:$PATH" python "$repository/tests/autograder.py"
