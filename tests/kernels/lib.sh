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

kernels() {
    "$CUDA_DYN" kernels --toolkit "$TOOLKIT" --arch compute_90 "$@"
}
