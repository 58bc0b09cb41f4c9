#!/usr/bin/env bash
# Run a command beside a real model server, whose address it gets in HITL_TEST_MODEL_URL:
#
#     .ci/model.sh .venv/bin/pytest -n0 -m realmodel
#
# Needs micromamba, and a Python with the `ci` dependency group ($PYTHON, by default .venv's).
# llama.cpp and the model are fetched once, into $CI_CACHE.
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 COMMAND [ARGUMENT ...]" >&2
  exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
python=${PYTHON:-$root/.venv/bin/python}
cache=${CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/hitl-course-ci}
recipe=$root/tests/model/smollm
# Named after the converter, so that a change to it is never tested against an old file.
weights=$cache/smollm-$(cksum <"$recipe/convert.py" | cut -d' ' -f1).gguf

mkdir -p "$cache"
if [[ ! -x $cache/llama/bin/llama-server ]]; then
  micromamba create --quiet --yes --prefix "$cache/llama" --channel conda-forge 'llama.cpp=*=cpu*'
fi
if [[ ! -f $weights ]]; then
  HF_HUB_DISABLE_PROGRESS_BARS=1 "$python" "$recipe/convert.py" "$weights.part"
  mv "$weights.part" "$weights"
fi

log=$(mktemp)
# So small a model can ramble for ever, hence --n-predict. A second thread only spins on a busy
# machine. Temperature 0 with no prompt cache makes the replies repeatable.
nice "$cache/llama/bin/llama-server" --model "$weights" --alias smollm \
  --host 127.0.0.1 --port 0 --offline --no-webui \
  --jinja --chat-template-file "$recipe/chat.jinja" \
  --ctx-size 4096 --parallel 1 --threads 1 --n-predict 64 --temp 0 --no-cache-prompt \
  >"$log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null || true; wait "$server" || true; rm -f "$log"' EXIT

# The server names its port when the model is loaded.
waited=0
until address=$(grep -m1 -oP 'listening on \Khttp://127\.0\.0\.1:\d+' "$log"); do
  if ! kill -0 "$server" 2>/dev/null || ((++waited > 600)); then
    cat "$log" >&2
    echo "llama-server did not start." >&2
    exit 1
  fi
  sleep 0.2
done

HITL_TEST_MODEL_URL=$address/v1 "$@"
