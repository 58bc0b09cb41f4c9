#!/usr/bin/env bash
# Click through lessons 03 and 05 in Firefox. Arguments go to pytest.
#
# Installs Debian's Firefox (as root), and conda-forge's geckodriver with micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

driver=${CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/hitl-course-ci}/geckodriver

if ! command -v firefox-esr >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    firefox-esr fonts-noto-cjk >/dev/null
fi
[[ -x $driver/bin/geckodriver ]] ||
  micromamba create --quiet --yes --prefix "$driver" --channel conda-forge geckodriver

# Selenium Manager must download nothing, and send no statistics.
export SE_OFFLINE=true SE_AVOID_STATS=true PATH=$PATH:$driver/bin
exec uv run --group ci pytest -n0 -m firefox tests/browser "$@"
