# Sourced by .ci/run. Lints and type-checks the Python SDK, and makes sure that its tests cannot skip.

python_tools="$PWD/node_modules/.cache/python"
[ -x "$python_tools/bin/mypy" ] ||
  micromamba create -y -q -p "$python_tools" --override-channels -c conda-forge python=3.11 pip setuptools wheel ruff mypy
(
  cd host/sdk/python
  "$python_tools/bin/ruff" check --no-cache
  "$python_tools/bin/ruff" format --check --no-cache
  "$python_tools/bin/mypy" --strict --cache-dir /dev/null
)
export SVC_TEST_PYTHON="$python_tools/bin/python3"
