#!/usr/bin/env bash
# Run the tests of nbgrader, nbdime and JupyterHub. Arguments go to pytest. It needs uv and
# micromamba, and root on Debian: the hub's test adds three Linux accounts, and removes them.
set -euo pipefail
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends postgresql >/dev/null
fi

# The hub's students must be able to read the Python and the course, so both go in a folder apart.
umask 022
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
chmod 755 "$home"
micromamba create --quiet --yes --prefix "$home/conda" --channel conda-forge \
  python=3.12 configurable-http-proxy

unset VIRTUAL_ENV
UV_PROJECT_ENVIRONMENT=$home/venv uv sync --quiet --python "$home/conda/bin/python" \
  --group school --extra postgres --no-editable --reinstall-package hitl-course --compile-bytecode

PATH=$home/venv/bin:$home/conda/bin:$PATH .ci/postgres.sh pytest -m school tests/school "$@"
