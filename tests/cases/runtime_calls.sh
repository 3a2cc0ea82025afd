# shellcheck shell=bash
# One suite of calls, over both kinds of stub and every platform.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

arguments_and_results() {
    build calls
    run missing
    put lib fix
    CUDA_DYN_PATH=$(at lib) run
}

checks_and_overrides() {
    build api per_thread
    cp "$FAKES/$(file_of cuda)" driver.later
    EXIT=1 CUDA_DYN_CUDA_LIBRARY=$(at driver.dll) run
    has out 'CUDA_ERROR_INVALID_VALUE failed: CUDA_ERROR_INVALID_VALUE (1)' 'CUDA_ERROR_NO_DEVICE (100)'
}

calls_on() {
    on "$@"
    each arguments_and_results checks_and_overrides
}

both_stubs_on() {
    calls_on "$1"
    calls_on "$1" -DCUDA_DYN_PORTABLE
}

test_gcc() { both_stubs_on gcc; }
test_clang() { both_stubs_on clang; }
test_sanitizers() { both_stubs_on asan; }
test_aarch64() { both_stubs_on aarch64; }
test_musl() { both_stubs_on musl; }
test_mingw() { both_stubs_on mingw; }

test_msvc_branch() {
    calls_on msvc
    build_loader
    has "$LOADER" /alternatename:cuInit=cuda_dyn_stub_cuInit
}

test_clang_control_flow_integrity() {
    need ld.lld
    on clang
    cat >app.c <<'END'
#include "cuda_dyn.h"
#include <stdio.h>
int main(void) {
    CUdeviceptr pointer;
    cuMemAlloc_checked(&pointer, 1 << 20);
    cuda_dyn_report(stdout);
    return 0;
}
END
    local stubs
    for stubs in '' -DCUDA_DYN_PORTABLE; do
        clang -O2 -flto -fuse-ld=lld -fvisibility=hidden -fsanitize=cfi-icall -fno-sanitize-ignorelist $stubs \
            -I "$PAIR" app.c "$PAIR/cuda_dyn.c" -o app
        CUDA_DYN_PATH=$FAKES ./app >out 2>&1
        has out '(2): out of memory' 'cuda: loaded, version 11.1'
    done
}

# A whole pair has its loader compiled with less optimisation than the command line asks for.
test_the_loader_keeps_its_hardening() {
    need clang
    generate --libs nvrtc
    local overflow='char *overflow(size_t size) { static char room[4]; return memset(room, 1, size); }' compiler
    sed -i "0,\|^/\* ---- src/os/os.h|s||$overflow\n&|" cuda_dyn.c
    for compiler in gcc clang; do
        $compiler -O2 -D_FORTIFY_SOURCE=2 "${CUDA_FLAGS[@]}" -c cuda_dyn.c
        objdump -dr --disassemble=overflow cuda_dyn.o >code
        has code __memset_chk
        $compiler -O2 -U_FORTIFY_SOURCE -fstack-protector-all -fcf-protection "${CUDA_FLAGS[@]}" -c cuda_dyn.c
        objdump -dr --disassemble=overflow cuda_dyn.o >code
        has code endbr64 __stack_chk_fail
    done
}

# Older versions of readelf fail at .note.dlopen, after printing every note.
read_notes() {
    readelf -n "$LOADER" >notes || true
}

test_cet() {
    calls_on gcc -fcf-protection=full
    build_loader
    read_notes
    has notes 'IBT, SHSTK'
    objdump -d -j .text.cuInit "$LOADER" | grep -A1 '<cuInit>:' >code
    has code endbr64
}

test_bti() {
    calls_on aarch64 -mbranch-protection=standard
    build_loader
    read_notes
    has notes 'BTI, PAC'
    aarch64-linux-gnu-objdump -d -j .text.cuInit "$LOADER" | grep -A1 '<cuInit>:' >code
    has code bti
}
