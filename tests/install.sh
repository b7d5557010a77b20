#!/usr/bin/env bash
# Install the course from a wheel and from a git URL, each in a new environment outside the
# checkout, and run the notebooks that `pdlib start` hands out. The git URL gives the last commit.
set -euo pipefail
python=${1:-python3}
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_DISABLE_PIP_VERSION_CHECK=1 OMP_NUM_THREADS=1

"$python" -m venv wheel
"$python" -m venv git
wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist "$repository"
wheels=("$PWD"/dist/*.whl)
declare -A sources=([wheel]=${wheels[0]} [git]="git+file://${repository// /%20}")

for way in wheel git; do
  "$way/bin/pip" install --quiet -c "$repository/constraints.txt" \
    "${sources[$way]}" nbval pytest-xdist
  "$way/bin/pdlib" start "my $way course" --no-open
  test -f "$way/etc/jupyter/jupyter_server_config.d/pdlib.json"
  "$way/bin/pytest" -q -n 2 --dist loadscope --nbval --nbval-current-env \
    --nbval-sanitize-with "$repository/tests/nbval.cfg" "my $way course"
done
