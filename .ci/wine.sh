#!/usr/bin/env bash
# Run a command beside Windows Python under Wine, with the course installed from its wheel:
#
#     .ci/wine.sh uv run pytest -m wine
#
# The command gets the folder of python.exe in HITL_TEST_WINE_SCRIPTS, and Wine's own settings.
# Needs uv, micromamba, and Debian's wine, wine64, gcc-mingw-w64-x86-64-win32 and locales.
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 COMMAND [ARGUMENT ...]" >&2
  exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
version=3.11 # later ones call CopyFile2 and WMI, which crash Wine 8
home=$(mktemp -d)
# Wine reads file names in the locale's encoding, and takes its code page from the locale's name.
mkdir "$home/locales"
localedef --inputfile ko_KR --charmap UTF-8 "$home/locales/ko_KR.UTF-8"
unset LC_ALL LC_CTYPE PYTHONUTF8 PYTHONIOENCODING
export LOCPATH=$home/locales LANG=ko_KR.UTF-8
export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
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

base=$WINEPREFIX/drive_c/python
micromamba create --quiet --yes --platform win-64 --channel conda-forge --prefix "$base" \
  "python=$version"
export WINEPATH='C:\python\Library\bin' # conda's SQLite and OpenSSL

# Wine's Python cannot start with a file or /dev/null as a standard stream, so all three are pipes.
windows() { : | wine "$@" 2>&1 | cat; }

# In a virtual environment, as for a student, python.exe is a launcher that starts the real one.
venv="$WINEPREFIX/drive_c/가상 환경"
windows "$base/python.exe" -m venv --without-pip 'C:\가상 환경'
uv build --quiet --wheel --out-dir "$home/dist" "$root"
wheel=$(echo "$home"/dist/*.whl)
packages=$venv/Lib/site-packages
uv pip install --quiet --directory "$root" --python-platform x86_64-pc-windows-msvc \
  --python-version "$version" --only-binary :all: --target "$packages" "$wheel" pip
cp -r "$packages/share" "$packages/etc" "$venv"
# Wine 8 reports that it made a symbolic link, and makes none. Refuse, as Windows does by default.
cat >"$packages/sitecustomize.py" <<'EOF'
import os
def refuse(*args, **kwargs):
    raise OSError(22, "A required privilege is not held by the client", None, 1314)
os.symlink = refuse
EOF
# Only an installer on Windows writes hitl-course.exe.
windows "$venv/Scripts/python.exe" -m pip install --quiet --no-index --no-deps --no-compile \
  --force-reinstall "Z:$wheel"

HITL_TEST_WINE_SCRIPTS=$venv/Scripts "$@"
