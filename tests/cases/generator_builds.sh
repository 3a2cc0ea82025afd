# shellcheck shell=bash
# The generator's own source: other versions of libclang, and sanitizers.

# build_generator MAKE-ARGUMENT...: builds ./build/cuda-dyn.
build_generator() {
    make -s -C "$ROOT" BUILD="$PWD/build" "$@"
}

libclang_prefixes() {
    find /usr/lib -maxdepth 4 -path '/usr/lib/llvm-*/include/clang-c/Index.h' | sort -V | cut -d/ -f1-4
}

# Each mode that takes another way through the scanner, written under the given folder.
generate_samples() {
    local program=$1 out=$2 fixtures=$ROOT/tests/generator/fixtures
    "$program" generate --toolkit "$TOOLKIT" --standalone --libs all -I "$NVML_INCLUDE" -o "$out/all"
    "$program" generate --toolkit "$TOOLKIT" --used-by "$ROOT/tests/generator/c_api.c" -o "$out/used"
    "$program" generate --standalone --describe "$fixtures/odd.ini" "$fixtures/odd.h" -o "$out/odd"
}

# `make` takes the newest libclang, so this builds with the oldest, and under the sanitizers.
test_oldest_libclang_agrees_and_sanitizers_are_silent() {
    local oldest
    oldest=$(libclang_prefixes | head -n 1)
    build_generator ${oldest:+LLVM_PREFIX="$oldest"} CFLAGS='-Werror -fsanitize=address,undefined -fno-sanitize-recover'
    export ASAN_OPTIONS=exitcode=99
    generate_samples build/cuda-dyn sanitized 2>notes || fail "$(tail -n 30 notes)"
    generate_samples "$CUDA_DYN" plain 2>/dev/null
    diff -r sanitized plain
    build/cuda-dyn diff --libs cuda,cudart --json "$TOOLKIT" "$TOOLKIT" >/dev/null
    CUDA_DYN_CUDA_LIBRARY=/absent refuses 'CUDA is not usable' build/cuda-dyn doctor
    [ -z "$oldest" ] || build/cuda-dyn --version | grep -q "version ${oldest##*-}\."
}
