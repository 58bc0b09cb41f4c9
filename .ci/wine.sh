#!/usr/bin/env bash
# Run a command beside Windows Python under Wine, with the course installed from its wheel:
#
#     .ci/wine.sh uv run pytest -m wine
#
# The command gets the path of python.exe in HITL_TEST_WINE_PYTHON, and Wine's own settings.
# Needs uv, micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 COMMAND [ARGUMENT ...]" >&2
  exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
version=${WINE_PYTHON_VERSION:-3.13}
home=$(mktemp -d)
# Wine reads file names in the locale's encoding, and takes its code page from the locale's name.
mkdir "$home/locales"
localedef --inputfile ko_KR --charmap UTF-8 "$home/locales/ko_KR.UTF-8"
export LOCPATH=$home/locales LC_ALL=ko_KR.UTF-8
export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
mkdir "$WINEPREFIX"
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$home"' EXIT # only this prefix's
wineserver --persistent
wine winecfg -v win10

# Wheels that are written in Rust import this from Windows 10, and Wine 8 lacks it.
x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 \
  -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<'EOF'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
  return SystemFunction036(data, size);
}
EOF

python="$WINEPREFIX/drive_c/파이썬 환경"
micromamba create --quiet --yes --platform win-64 --channel conda-forge --prefix "$home/python" \
  "python=$version"
mv "$home/python" "$python"
rm -f "$python/DLLs/_wmi.pyd" # it crashes Wine 8, and Python does without it

uv build --quiet --wheel --out-dir "$home/dist" "$root"
packages=$python/Lib/site-packages
uv pip install --quiet --directory "$root" --python-platform x86_64-pc-windows-msvc \
  --python-version "$version" --only-binary :all: --target "$packages" "$home"/dist/*.whl
cp -r "$packages/share" "$packages/etc" "$python"

HITL_TEST_WINE_PYTHON=$python/python.exe "$@"
