#!/usr/bin/env bash
# What `make demo` does once the generator is built: generate, compile, run.
# Usage: examples/quickstart.sh OUTPUT_FOLDER
set -eu
ROOT=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=tests/toolkits.sh
. "$ROOT/tests/toolkits.sh"
output=${1:?name a folder for the output}
source=$(realpath --relative-base=. "$ROOT/examples/quickstart.c")
toolkit=${TOOLKIT:-$(installed_toolkit)}
toolkit=${toolkit:-$FETCHED_TOOLKIT}
mapfile -t include_flags < <(toolkit_include_flags "$toolkit")

show() {
    local words=("${@/"$PWD"\//}")
    printf '\n$%s\n' "$(printf ' %q' "${words[@]}")"
    "$@"
}

show "${CUDA_DYN:-$ROOT/build/cuda-dyn}" generate --libs cuda --toolkit "$toolkit" -o "$output"
show cc "$source" "$output/cuda_dyn.c" "-I$output" "${include_flags[@]}" \
    -ldl -pthread -o "$output/quickstart"
show "$output/quickstart"
