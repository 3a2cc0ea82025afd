# shellcheck shell=bash
# Every function that a library exports and a header declares has a stub, with no HEADER.

# shellcheck source=tests/real/libraries.sh
. "$ROOT/tests/real/libraries.sh"

# stubs_of PAIR FLAG...: prints the symbols that the pair defines.
stubs_of() {
    cc -c "$1/cuda_dyn.c" -o "$1/cuda_dyn.o" "${@:2}"
    nm --defined-only "$1/cuda_dyn.o" | awk '{ print $3 }'
}

# covers STUBS AT_LEAST FILE: each export of the library that is in `words` is among the stubs.
covers() {
    declared_exports "$3" words >exports
    [ "$(wc -l <exports)" -ge "$2" ] || fail "$3 has only $(wc -l <exports) declared exports"
    equal "$3: $(comm -13 <(sort "$1") <(sort exports) | xargs)" "$3: "
}

test_stubs_cover_the_real_libraries() {
    local name file
    need_library libcudart.so.13
    generate "${MORE_FLAGS[@]}" --libs all -o . 2>notes
    lacks notes "no stub" "not bound"
    header_words "${CUDA_FLAGS[@]}" "${MORE_FLAGS[@]}" >words
    stubs_of . >stubs
    equal "$(nm cuda_dyn.o | sed -n 's/.* W //p' | sed -E '/^(_*(cu|nv|Nv)|p?nccl|npp|fftw)/d' | xargs)" ""
    for file in "$TOOLKIT_LIB"/lib{cudart,cublas,cublasLt,cudnn,nvrtc,nvJitLink,cufft,curand}.so \
        "$TOOLKIT_LIB"/lib{cusolver,cusparse,nccl,cupti}.so \
        "$MORE_TOOLKIT"/targets/*/lib/libnpp*.so; do
        [ ! -e "$file" ] || covers stubs 1 "$file"
    done
    for name in "${MORE_LIBRARIES[@]}"; do
        ! grep -q "$name is left out, as its stubs" notes || continue
        ! file=$(more_file "$name") || covers stubs 9 "$file"
    done
}

test_all_leaves_the_real_fftw_alone() {
    need_library libcufftw.so
    mkdir fftw
    touch fftw/fftw3.h
    generate --libs all -I fftw -o all 2>notes
    has notes 'cufftw is left out, as its stubs would take'
    lacks all/cuda_dyn.c fftw_execute
    generate --libs cufftw -I fftw -o named
    has named/cuda_dyn.c fftw_execute
}

test_library_without_functions_gets_a_note() {
    echo 'typedef int pointers_call(void);' >pointers.h
    describe_library pointers
    generate --libs cuda --describe pointers.ini -I . 2>notes
    has notes 'pointers is left out: its headers declare no function'
}

# NVIDIA's stubs of the driver's libraries export what the real ones do.
test_stubs_cover_the_driver_of_each_version() {
    local version toolkit flags
    for version in 12.0 12.9 13.2; do
        toolkit=$(other_toolkit $version)
        mapfile -t flags < <(include_flags "$toolkit")
        "$CUDA_DYN" generate --toolkit "$toolkit" --libs all -o $version 2>notes
        lacks notes "no stub"
        header_words "${flags[@]}" >words
        stubs_of $version >stubs
        covers stubs 500 "$toolkit"/targets/*/lib/stubs/libcuda.so
        [ $version = 12.0 ] ||
            covers stubs 350 "$toolkit"/targets/*/lib/stubs/libnvidia-ml.so
        [ $version != 12.9 ] ||
            covers stubs 400 "$toolkit"/targets/*/lib/libcudart.so.12
    done
}

# CUPTI numbers each function of every system. Those that begin with cu64 were never declared.
test_stubs_cover_the_functions_for_windows() {
    local lists
    mapfile -t lists < <(find "${CUDA_FLAGS[@]#-I}" -maxdepth 1 -name 'cupti_[dr]*_cbid.h')
    [ ${#lists[@]} -gt 0 ] || skip "the toolkit has no CUPTI headers"
    grep -ohE 'CBID_cu(da)?(Graphics)?(D3D|WGL)\w*' "${lists[@]}" |
        sed 's/CBID_//; s/_v[0-9]\{4,\}$//' | sort -u >wanted
    equal "$(wc -l <wanted)" 99
    default_pair
    nm --defined-only "$PAIR/cuda_dyn.o" | awk '{ print $3 }' | grep -E 'D3D|WGL' | sort >stubs
    equal "$(comm -3 wanted stubs)" ""
}

test_further_functions_pass_their_arguments_in_both_kinds_of_stub() {
    cat >old.h <<'C'
int cuCtxCreate_v2(void *context, unsigned flags, int device);
int cuMemFree(unsigned address);
int cuMemFree_v2(unsigned long long address);
int cuGLMapBufferObject_v2(void *address, void *size, unsigned buffer);
int cuD3D9ResourceGetMappedArray(void *array, void *resource, unsigned face, unsigned level);
int cuD3D11GetDevice(int *device, void *adapter);
C
    cat >driver.c <<'C'
#include "old.h"
int cuDriverGetVersion(int *version) { return *version = 13000, 0; }
int cuCtxCreate_v2(void *context, unsigned flags, int device) { return !context * flags + device; }
int cuMemFree(unsigned address) { return address + 1; }
int cuMemFree_v2(unsigned long long address) { return address >> 32; }
int cuGLMapBufferObject_v2(void *address, void *size, unsigned buffer) { return buffer; }
int cuD3D9ResourceGetMappedArray(void *a, void *r, unsigned face, unsigned level) {
    return 10 * face + level;
}
C
    cat >app.c <<'C'
#include "old.h"
#include <stdio.h>
int main(void) {
    printf("%d %d %d %d %d %d\n", cuCtxCreate_v2(0, 40, 2), cuMemFree(6), cuMemFree_v2(5ULL << 32),
           cuGLMapBufferObject_v2(0, 0, 9), cuD3D9ResourceGetMappedArray(0, 0, 3, 4),
           cuD3D11GetDevice(0, 0));
}
C
    cc -shared -fPIC driver.c -o libcuda.so.1
    cc -c app.c
    generate --libs cuda --used-by app.o -o .
    local kind
    for kind in -DCUDA_DYN_PORTABLE -DASSEMBLY; do
        cc $kind "${CUDA_FLAGS[@]}" app.o cuda_dyn.c -o app
        equal "$(CUDA_DYN_CUDA_LIBRARY=$PWD/libcuda.so.1 ./app)" "42 7 5 9 34 302"
    done
}

test_direct3d_calls_link_under_mingw() {
    need x86_64-w64-mingw32-gcc
    cat >app.c <<'C'
int cudaD3D11GetDevice(int *, void *), cudaWGLGetDevice(int *, void *);
int cuD3D11CtxCreate_v2(void *, int *, unsigned, void *);
int main(void) {
    return cudaD3D11GetDevice(0, 0) + cudaWGLGetDevice(0, 0) + cuD3D11CtxCreate_v2(0, 0, 0, 0);
}
C
    default_pair
    x86_64-w64-mingw32-gcc app.c "$PAIR/cuda_dyn.c" -o app.exe
}

test_no_graphics_sdk_is_read_or_included() {
    generate -o . --depfile deps
    has deps cudaGL.h cuda_egl_interop.h
    lacks deps /GL/ /EGL/ /vdpau/ in-memory
    lacks cuda_dyn.h cudaGL.h _interop.h D3D
}

test_header_that_uses_the_real_opengl_keeps_its_further_functions() {
    [ -e /usr/include/GL/gl.h ] || skip "OpenGL's headers are not installed"
    cat >mine.h <<'C'
#include <GL/gl.h>
#include <cuda.h>
static inline void clear(void) { glClear(GL_COLOR_BUFFER_BIT); }
C
    generate mine.h -o . 2>notes
    lacks notes "no stub"
    stubs_of . >stubs
    has stubs cuGLGetDevices_v2 cuCtxCreate_v2 cuGraphicsEGLRegisterImage
    lacks stubs glClear cudaGL
}

test_source_that_includes_an_interop_header_has_checked_wrappers() {
    [ -e /usr/include/GL/gl.h ] || skip "OpenGL's headers are not installed"
    cat >app.c <<'C'
#include "cuda_dyn.h"
#include <cudaGL.h>
int main(void) {
    unsigned count;
    return cuGLGetDevices_checked(&count, 0, 0, CU_GL_DEVICE_LIST_ALL) != 303;
}
C
    generate --libs cuda --used-by app.c -o .
    cc -Wall -Werror -DCUDA_DYN_MUST_USE "${CUDA_FLAGS[@]}" app.c cuda_dyn.c -o app
    CUDA_DYN_CUDA_LIBRARY=$PWD/absent.so ./app 2>errors
    has errors "cuGLGetDevices(&count"
}

test_a_name_means_its_newest_version() {
    generate --libs cuda --only cuCtxCreate -o exact
    equal "$(stubs_of exact | grep '^cuCtxCreate' | xargs)" cuCtxCreate_v4
    generate --libs cuda --only 'cuCtxCreate*' -o all
    equal "$(stubs_of all | grep '^cuCtxCreate' | xargs)" "$(echo cuCtxCreate_v{2,3,4})"
    generate --libs cuda --only 'cuCtx*' --exclude 'cuCtxCreate*' -o none
    stubs_of none >stubs
    lacks stubs cuCtxCreate
}

test_nvjitlink_links_by_plain_names_and_those_of_any_minor_version() {
    need_library libnvJitLink.so.13
    cat >app.c <<'C'
int nvJitLinkCreate(void **, unsigned, const char **), __nvJitLinkDestroy_13_0(void **);
int __nvJitLinkDestroy_13_9(void **);
int main(int argc, char **argv) {
    const char *options[] = {"-arch=sm_90"};
    void *handle = 0;
    return argc > 1 ? __nvJitLinkDestroy_13_9(&handle)
                    : nvJitLinkCreate(&handle, 1, options) || !handle || __nvJitLinkDestroy_13_0(&handle);
}
C
    generate --libs nvjitlink -o .
    cc app.c cuda_dyn.c -o app
    CUDA_HOME=$TOOLKIT ./app
}

test_used_by_names_what_it_cannot_supply() {
    cat >app.c <<'C'
int cuInit(unsigned), cuFutureCall(void), cufftPlan1d(void), cuFileRead(void), cudaMyHelper(void);
int nppiFilter_32f_C1R_Ctx(void), cube(void);
int main(void) {
    return cuInit(0) + cuFutureCall() + cufftPlan1d() + cuFileRead() + cudaMyHelper() + cube() +
           nppiFilter_32f_C1R_Ctx();
}
C
    echo 'int cudaMyHelper(void) { return 0; }' >helper.c
    cc -c app.c helper.c
    generate --used-by app.o --used-by helper.o -o . 2>notes
    has notes "no stub for cuFutureCall: the scanned headers of cuda declare no such function" \
        "no stub for cufftPlan1d: cufft is not bound. Add it to --libs" \
        "cuFileRead: cufile is not" "nppiFilter_32f_C1R_Ctx: npp is not"
    equal "$(wc -l <notes)" 4
    generate --used-by app.c -o . 2>notes
    has notes "cufftPlan1d: cufft is not bound"
    lacks notes cudaMyHelper cuInit cube
}

describe_further() {
    printf '#define T_H\nint t_new(void);\n#ifdef T_OLD\nint t_old(void);\n#endif\n' >t.h
    cat >t.ini <<INI
[library]
name = t
headers = t.h
[further]
guard = T_H
$1
[linux]
file = libt.so
INI
}

test_description_names_further_headers_sections_and_aliases() {
    describe_further $'headers = t.h, t_extra.h, t_absent.h, t_broken.h\nsections = T_OLD
aliased = ^t_(new|old)$\naliases = t64_\\1'
    echo 'extern "C" int t_extra(int);' >t_extra.h
    printf 'extern "C" {\nint t_bad(nonsense);\nint t_good(void);\n}\n' >t_broken.h
    generate -I. --describe t.ini -o . 2>notes
    has notes "get no stub" "t_broken.h:2: error: unknown type name 'nonsense'"
    lacks notes 'headers are its own'
    equal "$(stubs_of . | grep -E '^t(64)?_' | LC_ALL=C sort | xargs)" \
        "t64_new t64_old t_extra t_good t_new t_old"
}

test_mistakes_in_further_name_the_key() {
    describe_further 'aliased = (t'
    refuses "[further] aliased: " generate -I. --describe t.ini
    describe_further $'aliased = t_new\naliases = a b'
    refuses "[further] aliases: 'a b' gives no C name" generate -I. --describe t.ini
    describe_further 'aliases = a'
    refuses "[further] aliased: is missing" generate -I. --describe t.ini
}

test_section_within_a_declaration_is_passed_over() {
    describe_further $'headers = t.h\nsections = T_OLD'
    cat >>t.h <<'C'
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
enum t_kind { T_A,
#ifdef T_OLD
    T_COUNT
#endif
};
#if T_WIDE
struct t_box { long size;
#else
struct t_box { int size;
#endif
#ifdef T_OLD
    int old : 1;
#endif
};
int t_open(int flags
#ifdef T_OLD
    , int mode
#endif
);
#if defined(T_OLD) /* since version 2 */
int t_older(void);
#endif
#ifdef __cplusplus
}
#endif
C
    generate -I. --describe t.ini -o . 2>notes
    lacks notes error
    equal "$(stubs_of . | grep '^t_' | LC_ALL=C sort | xargs)" "t_new t_old t_older t_open"
}

test_lists_of_headers_take_globs() {
    describe_further 'headers = more/*.h'
    sed -i 's|^headers = t.h|headers = t*.h, api/*.h, typo.h|' t.ini
    mkdir api more
    echo 'int t_a(void);' >api/a.h
    echo 'int t_b(void);' >api/b.h
    printf '#include <algorithm>\n#error only for devices\n' >more/device.h
    echo 'extern "C" { int t_host(void); int t_spoilt(nonsense); }' >more/host.h
    generate -I. --describe t.ini -o . 2>notes
    has notes "'typo.h' is not installed" 't_spoilt is not bound: its declaration has an error'
    lacks notes device
    equal "$(stubs_of . | grep '^t_' | LC_ALL=C sort | xargs)" "t_a t_b t_host t_new"
    has cuda_dyn.h '<t.h>' '<api/a.h>' '<api/b.h>'
}

test_header_under_a_versioned_name_is_the_librarys() {
    need_header cudnn.h
    mkdir include
    cp "$(find "${CUDA_FLAGS[@]#-I}" -maxdepth 1 -name cudnn.h | head -n 1)" include/cudnn_v9.h
    local header
    for header in cudnn_v9.h cudnn_ops.h; do
        echo "#include <$header>" >mine.h
        generate mine.h -I include --only 'cudnnCreate*'
        has cuda_dyn.c ' cudnnCreate,' ' cudnnCreateTensorDescriptor,'
    done
    printf '#define MINE_H\n#include <cuda.h>\nint my_start(void);\n' >cuda_v13.h
    generate cuda_v13.h 2>notes
    lacks cuda_dyn.c my_start
}
