# shellcheck shell=bash
# The generator's own source: other versions of libclang, sanitizers, and Windows.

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

# Debian has no GLib for MinGW, but its headers are the same apart from glibconfig.h.
test_source_compiles_for_windows() {
    need x86_64-w64-mingw32-gcc
    local flags file
    mkdir include
    sed -E 's/G_OS_UNIX/G_OS_WIN32\n#define G_PLATFORM_WIN32/; s/(signed) long (g(u?int64|s?size|u?intptr))/\1 long long \2/
        s/(G_G\w*(64|SIZE|PTR)_(MODIFIER|FORMAT) )"l/\1"ll/; s/##(U?)L\)/##\1LL)/
        s/SIZEOF_LONG +8/SIZEOF_LONG 4/; /GLIB_HAVE_ALLOCA_H/d; s/typedef int GPid/typedef void *GPid/
        /define G(POINTER_TO_U?INT|U?INT_TO_POINTER)/s/\(g(u?)long\)/(g\1int64)/' \
        "$(pkg-config --variable=libdir glib-2.0)/glib-2.0/include/glibconfig.h" >include/glibconfig.h
    mapfile -t flags < <(make -s -C "$ROOT" print-flags)
    for file in "$ROOT"/gen/{*,*/*,*/*/*}.c; do
        env -C "$ROOT" x86_64-w64-mingw32-gcc -isystem "$PWD/include" "${flags[@]}" \
            -Wall -Wextra -Werror -Wno-format -fsyntax-only "$file"
    done
}
