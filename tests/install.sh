#!/usr/bin/env bash
# Install the course from a git URL with pip, and from a wheel with uv, each in a new environment
# outside the checkout, and use it there. The git URL gives the last commit.
set -euo pipefail
python=${1:-python3}
repository=$(cd "$(dirname "$0")/.." && pwd)
uv=$repository/.venv/bin/uv
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1 OMP_NUM_THREADS=1 TQDM_DISABLE=1
cp "$repository/constraints.txt" .

"$python" -m venv git
git/bin/pip install --quiet -c constraints.txt "git+file://${repository// /%20}"
"$python" -m venv --without-pip wheel
"$uv" build --quiet --python wheel/bin/python --wheel --out-dir dist "$repository"
"$uv" pip install --quiet --python wheel/bin/python -c constraints.txt dist/*.whl

# All of pdlib/, data/ and the notebooks is installed, and nothing else.
git -C "$repository" ls-files pdlib data notebooks ':!notebooks/source' |
  sed 's|^pdlib/||' | sort >expected
for way in git wheel; do
  (cd "$way"/lib/python*/site-packages/pdlib && find -- * -type f ! -name '*.pyc') |
    sort | diff expected -
  cmp "$repository/pdlib/_lab/jupyter_server.json" \
    "$way/etc/jupyter/jupyter_server_config.d/pdlib.json"
  "$way/bin/pdlib" start "my $way course" --no-open >/dev/null
done

# With only the declared dependencies, every module imports, and each release updates and grades.
git/bin/python - <<'PYTHON'
import importlib, pkgutil, pdlib

for module in pkgutil.walk_packages(pdlib.__path__, "pdlib."):
    if module.name != "pdlib.__main__":
        importlib.import_module(module.name)
PYTHON
answer='    return np.mean((predictions - y) ** 2)'
for release in "$repository"/tests/released/*/; do
  rm -rf old grades.csv
  cp -r "$release" old
  git/bin/python - old/01_peak_demand.ipynb "$answer" <<'PYTHON'
import nbformat, sys

notebook = nbformat.read(sys.argv[1], 4)
(stub,) = (cell for cell in notebook.cells if "def mean_squared_error" in cell.source)
stub.source = stub.source.replace("    ...", sys.argv[2])
nbformat.write(notebook, sys.argv[1])
PYTHON
  git/bin/pdlib update old >/dev/null
  test "$(git/bin/pdlib update old | grep -c 'is up to date')" = 8
  git/bin/pdlib grade old >/dev/null
  test "$(grep ',correct,' grades.csv | cut -d, -f1,2)" = 01_peak_demand.ipynb,mean_squared_error
  test "$(grep -c -v ',not attempted,' grades.csv)" = 2 # that row and the heading
done

# Both hold the same files, so the lessons run in only one.
"$uv" pip install --quiet --python git/bin/python -c constraints.txt nbval pytest-xdist
git/bin/pytest -q -n 2 --dist loadscope --nbval --nbval-current-env \
  --nbval-sanitize-with "$repository/tests/nbval.cfg" "my git course"
