# shellcheck shell=bash
# `cuda-dyn generate`: what it covers, and how it treats its inputs and outputs.

# declared_functions FLAG...: the functions that gcc sees in the toolkit's headers, for stdin.
declared_functions() {
    gcc -w "${CUDA_FLAGS[@]}" "$@" -aux-info declarations -fsyntax-only -xc -
    grep -E '^/\* [^ ]*/(cu|nv|nccl)[^/]*\.h:[0-9]*:[NO]C \*/ extern' declarations |
        sed 's/^[^(]*[ *]\(\w*\) (.*/\1/'
}

test_every_declared_function_links() {
    need g++
    default_pair
    {
        declared_functions <"$ROOT/wrapper.h"
        declared_functions -DCUDA_API_PER_THREAD_DEFAULT_STREAM <"$ROOT/wrapper.h"
        declared_functions <<<'#include <cublas.h>'
        g++ -E -P "${CUDA_FLAGS[@]}" -xc++ - <<<'#include <cublas_v2.h>' | grep -oE '\bcublas(H|HS|TS)[SHT]?gem\w*'
    } | sort -u >expected
    [ "$(wc -l <expected)" -gt 1900 ] || fail "gcc lists only $(wc -l <expected) functions"
    has expected cublasHgemm cuMemcpyHtoD_v2_ptds cublasXtSgemm cublasInit
    nm --defined-only "$PAIR/cuda_dyn.o" | sed -n 's/.* W //p' | grep -E '^(cu|nv)' | sort >defined
    equal "$(comm -23 expected defined)" ""
    {
        sed 's/.*/void &(void);/' expected
        echo 'void (*const all[])(void) = {'
        sed 's/$/,/' expected
        echo '}; int main(void) { return !all[0]; }'
    } >all.c
    cc all.c "$PAIR/cuda_dyn.o" -o all
    ./all
}

test_every_status_function_has_a_checked_wrapper() {
    default_pair
    declared_functions <"$ROOT/wrapper.h" >/dev/null
    grep -E 'C \*/ extern (CUresult|cudaError_t|cublasStatus_t|cudnnStatus_t|nvrtcResult) ' declarations |
        sed 's/^[^(]* \(\w*\) (.*/\1_checked/' | sort -u >expected
    [ "$(wc -l <expected)" -gt 1500 ] || fail "only $(wc -l <expected) functions return a status"
    cc -dM -E "${CUDA_FLAGS[@]}" "$PAIR/cuda_dyn.h" | grep -o '\w*_checked' | sort -u >defined
    equal "$(comm -23 expected defined)" ''
    has defined cuMemAlloc_checked cublasSgemm_checked cublasLtMatrixLayoutInit_checked
}

test_legacy_cublas_and_v2_share_a_program() {
    default_pair
    printf '#include <cublas.h>\n#include "cuda_dyn.h"\nint old(void) { return cublasInit_checked(); }
        void gemm(void) { cublasSgemm(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0); }\n' >old.c
    printf '#include "cuda_dyn.h"\nint old(void);
        int main(void) { cublasHandle_t h; return old() != 1 || cublasCreate(&h) != 1; }\n' >new.c
    cc -Wall -Werror -I"$PAIR" "${CUDA_FLAGS[@]}" old.c new.c "$PAIR/cuda_dyn.o" -o both
    CUDA_DYN_CUBLAS_LIBRARY=/absent ./both 2>errors
    has errors 'old.c:3: cublasInit() failed: CUBLAS_STATUS_NOT_INITIALIZED (1)'
}

test_output_is_reproducible_and_free_of_paths() {
    default_pair
    mkdir 'dossier é'
    ln -s "$TOOLKIT" 'dossier é/tool kit'
    (cd 'dossier é' && LC_ALL=C TZ=Asia/Tokyo "$CUDA_DYN" generate --toolkit 'tool kit' -o 'out put')
    cmp "$PAIR/cuda_dyn.h" 'dossier é/out put/cuda_dyn.h'
    cmp "$PAIR/cuda_dyn.c" 'dossier é/out put/cuda_dyn.c'
    lacks "$PAIR/cuda_dyn.c" "$TOOLKIT/" "$ROOT" "$(date +%Y-%m)"
    generate "$ROOT/wrapper.h" -o from-file
    diff <(grep -o '^CUDA_DYN_FUNCTION(\w*, \w*' "$PAIR/cuda_dyn.c" | sort) \
        <(grep -o '^CUDA_DYN_FUNCTION(\w*, \w*' from-file/cuda_dyn.c | sort)
}

test_unchanged_output_is_left_alone_and_check_tells() {
    refuses 'out of date' generate --libs cuda --check -o out
    [ ! -e out ]
    generate --libs cuda -o out
    touch -d 2001-01-01 out/* stamp
    generate --libs cuda -o out
    equal "$(find out -type f -newer stamp)" ''
    generate --libs cuda --check -o out
    echo >>out/cuda_dyn.h
    refuses 'cuda_dyn.h is out of date' generate --libs cuda --check -o out
    equal "$(cd out && echo *)" 'cuda_dyn.c cuda_dyn.h'
}

test_output_goes_through_links_and_never_half() {
    mkdir out kept
    touch kept/real.h out/cuda_dyn.c
    chmod 640 kept/real.h
    ln -s ../kept/real.h out/cuda_dyn.h
    refuses 'cannot write' generate --libs cuda -o out --depfile kept/real.h/deps
    equal "$(cat out/*)$(echo kept/* out/*)" 'kept/real.h out/cuda_dyn.c out/cuda_dyn.h'
    generate --libs cuda -o out
    [ -L out/cuda_dyn.h ]
    has kept/real.h cuInit_checked
    equal "$(stat -c %a kept/real.h)" 640
}

test_header_error_names_its_line_and_keeps_the_output() {
    generate --libs cuda -o out
    cp -r out before
    printf '#include <cuda.h>\n\nint broken(;\n' >bad.h
    refuses 'bad.h:3: error:' generate bad.h -o out
    echo '#include <absent.h>' >bad.h
    refuses "bad.h:1: error: 'absent.h' file not found. Install it, or pass its folder with -I" generate bad.h -o out
    echo '#include <stdio.h>' >bad.h
    refuses 'includes no header of a known library' generate bad.h -o out
    refuses 'cannot read header absent.h' generate absent.h -o out
    diff -r before out
}

# shellcheck disable=SC2016
test_depfile_drives_make() {
    mkdir 'in #1 $x'
    echo '#include <cuda.h>' >'in #1 $x/inner.h'
    echo '#include "in #1 $x/inner.h"' >mine.h
    generate mine.h -o 'out dir' --depfile deps.d
    has deps.d cuda.h cudaTypedefs.h
    printf 'out\\ dir/cuda_dyn.c:\n\t@false\ninclude deps.d\n' >Makefile
    make -q
    touch -d tomorrow 'in #1 $x/inner.h'
    if make -q 2>/dev/null; then fail 'make missed the change'; fi
    generate --libs cuda --depfile deps.d
    lacks deps.d wrapper.h
}

test_users_header_decides_the_libraries() {
    mkdir project
    printf '\xef\xbb\xbf#pragma once\r\n#define WANT_RTC 1\r\n#include "inner.h"\r\nint class(int new);\r\n' >project/mine.h
    printf '#include <cuda.h>\n#if WANT_RTC && CHOICE == 2\n#include <nvrtc.h>\n#endif\n' >project/inner.h
    generate project/mine.h -DCHOICE=2 -o out 2>notes
    has out/cuda_dyn.h 'for cuda, nvrtc.'
    has out/cuda_dyn.c cuMemcpyHtoD_v2_ptds
    has notes 'class and the other functions of project/mine.h are not bound'
    cc -Wall -Werror "${CUDA_FLAGS[@]}" -fsyntax-only out/cuda_dyn.h out/cuda_dyn.c
}

test_both_stream_modes_are_bound_whatever_the_header_defines() {
    generate --libs cuda -o plain
    generate --libs cuda -D CUDA_API_PER_THREAD_DEFAULT_STREAM -o flag
    diff -I Options: plain/cuda_dyn.c flag/cuda_dyn.c
    printf '#define CUDA_API_PER_THREAD_DEFAULT_STREAM\n#include <cuda.h>\n' >mine.h
    generate mine.h -o header
    diff <(grep ^CUDA_DYN_FUNCTION plain/cuda_dyn.c) <(grep ^CUDA_DYN_FUNCTION header/cuda_dyn.c)
    echo 'void f(void) { cuStreamQuery(0); }' | cc "${CUDA_FLAGS[@]}" -include header/cuda_dyn.h -c -xc - -o use.o
    equal "$(nm -uj use.o | grep -v ^cuda_dyn_for_)" cuStreamQuery_ptsz
}

test_interop_profiler_and_nvtx_headers() {
    printf '#include <%s>\n' GL/gl.h vdpau/vdpau.h cudaGL.h cudaEGL.h cudaVDPAU.h cudaProfiler.h \
        cuda_gl_interop.h cuda_egl_interop.h cuda_profiler_api.h nvtx3/nvToolsExt.h >mine.h
    cc "${CUDA_FLAGS[@]}" -w -fsyntax-only mine.h 2>/dev/null || skip 'an interop or NVTX header is not installed'
    cat >use.c <<'END'
#include <nvtx3/nvToolsExt.h>
#include "cuda_dyn.h"
int main(void) {
    CUgraphicsResource resource;
    nvtxMarkA("mark");
    return cuGraphicsGLRegisterBuffer(&resource, 1, 0) != 303 || cuProfilerStart() != 303 ||
           cudaProfilerStop() != 35 || CUDA_DYN_HAS(cuEGLStreamConsumerConnect) ||
           CUDA_DYN_HAS(cudaGLGetDevices) || CUDA_DYN_HAS(cuVDPAUGetDevice);
}
END
    local mode
    for mode in '' --standalone; do
        generate mine.h $mode 2>notes
        lacks cuda_dyn.c nvtx glBegin
        cc -Wall -Werror "${CUDA_FLAGS[@]}" use.c cuda_dyn.c -o use
        CUDA_DYN_CUDA_LIBRARY=/absent CUDA_DYN_CUDART_LIBRARY=/absent ./use
    done
}

test_output_is_quiet_but_a_users_deprecated_call_warns() {
    generate --libs all -I "$NVML_INCLUDE" 2>/dev/null
    echo '#include "cuda_dyn.h"' >use.c
    cc -Wall -Wextra -Werror "${CUDA_FLAGS[@]}" -I"$NVML_INCLUDE" -fsyntax-only use.c cuda_dyn.c
    echo 'int f(CUcontext c) { return cuCtxDetach_checked(c); }' >>use.c
    refuses 'is deprecated' cc -Werror "${CUDA_FLAGS[@]}" -I"$NVML_INCLUDE" -fsyntax-only use.c
}

test_first_versions_come_from_the_typedefs() {
    default_pair
    sed -n 's/.*(cuda, \(\w*\), .. since .. \([0-9]*\), .*/\1:\2,/p' "$PAIR/cuda_dyn.c" >versions
    has versions cuMemAllocAsync:11020, cuMemAlloc_v2:3020, cuCtxGetDevice:2000, \
        cuCtxGetDevice_v2:13000, cuCtxCreate_v4:12050, cuMemcpyHtoD_v2_ptds:7000,
}

# drops_what_is_not_called OBJECT
drops_what_is_not_called() {
    cc "${CUDA_FLAGS[@]}" "$ROOT/tests/bench/ten_calls.c" "$1" -Wl,--gc-sections -o driver_only
    nm driver_only >symbols
    has symbols cuMemAlloc_v2 cuda_dyn_info_cuda
    lacks symbols cuMemAllocManaged cuda_dyn_{state,info}_{cublas,cudnn,cudart} cuda_dyn_dependency_steps \
        cuda_dyn_add_folder cuda_dyn_names_ __cudaRegister
    CUDA_DYN_CUDA_LIBRARY=/absent CUDA_DYN_LOG=1 refuses '/absent: No such file' ./driver_only call
    printf '#include "cuda_dyn.h"\nint main(void) { return cuInit_checked(0); }\n' >checked.c
    cc "${CUDA_FLAGS[@]}" -I"$PAIR" checked.c "$1" -Wl,--gc-sections -o checked
    nm checked >symbols
    has symbols cuda_dyn_list_CUresult
    lacks symbols cuda_dyn_state_{cublas,cudnn,cudart} cuda_dyn_list_cudaError cuda_dyn_dependency_steps
}

test_linker_drops_the_libraries_that_are_not_called() {
    default_pair
    drops_what_is_not_called "$PAIR/cuda_dyn.o"
    need clang
    clang "${CUDA_FLAGS[@]}" -c "$PAIR/cuda_dyn.c"
    drops_what_is_not_called cuda_dyn.o
}

test_output_says_how_it_was_made_and_what_lies_where() {
    generate --only 'cuMem*' -D 'ROOT=/some/where*/' -D LEVEL=2 --also-toolkit "$(other_toolkit 12.9)" -o "$PWD/out"
    local file
    for file in out/cuda_dyn.[ch]; do
        head -n 4 "$file" >banner
        has banner "generated by $("$CUDA_DYN" --version | head -n 1) for cuda." \
            'Toolkit: CUDA 13.' 'also CUDA 12.9' 'Options: -D ... -D LEVEL=2 --only cuMem* --also-toolkit DIR'
        lacks "$file" "$PWD" "$TOOLKIT" some/where
    done
    has out/cuda_dyn.c '---- src/dispatch/bind.c ----' '==== Part 4' \
        'AS_ENUM(CUresult, cuMemAlloc) AS_ADDRESS(CUdeviceptr *, dptr) AS_UNSIGNED(size_t, bytesize)'
    default_pair
    equal "$(grep -c 'CUDA_ERROR_OUT_OF_MEMORY[^"]' "$PAIR/cuda_dyn.c") $(grep -c CUBLAS_STATUS_ALLOC_FAILED "$PAIR/cuda_dyn.c")" '1 1'
}

test_bad_options_name_the_remedy() {
    refuses "Did you mean 'cublas'?" generate --libs cuda,cublass
    refuses "Did you mean 'generate'?" "$CUDA_DYN" genrate
    refuses 'cuda-dyn generate --help' generate --bogus
    refuses 'Drop one' generate "$ROOT/wrapper.h" --libs cuda
    refuses 'lower-case' generate --prefix 'a b'
    refuses 'one HEADER' generate a.h b.h
    [ ! -e cuda_dyn.h ]
}

test_each_command_has_help_with_an_example() {
    local command
    for command in generate kernels diff doctor; do
        "$CUDA_DYN" "$command" --help >help
        has help 'Example:' "  cuda-dyn $command"
    done
    "$CUDA_DYN" --version | grep -qE '^libclang: .*[0-9]+\.[0-9]+'
}
