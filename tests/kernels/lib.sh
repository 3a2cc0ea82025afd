# shellcheck shell=bash disable=SC2034
# For the tests that compile against the launchers, and run nothing.

build_loader() {
    generate --libs cuda --standalone -o .
}

prepare() {
    need_nvcc
    export CUDA_DYN_CUDA_LIBRARY=/no/driver
    once kernels_loader build_loader
    USE=(-Wall -Wextra -Werror -pedantic -I. -isystem "$CACHE/kernels_loader" -fsyntax-only)
}

# A second run, which the cache answers, must write the same header.
kernels() {
    local options=(--toolkit "$TOOLKIT" --arch compute_90 "$@")
    "$CUDA_DYN" kernels "${options[@]}" || return
    mv kernels.h fresh.h
    "$CUDA_DYN" kernels --verbose "${options[@]}" 2>from-cache
    lacks from-cache --keep
    cmp fresh.h kernels.h
}
