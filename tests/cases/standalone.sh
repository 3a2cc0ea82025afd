# shellcheck shell=bash
# --standalone: the restated declarations against the originals.

GENERATOR=$ROOT/tests/generator

build_tools() {
    local flags
    mapfile -t flags < <(make -s -C "$ROOT" print-flags print-link-flags)
    cc -O1 "$GENERATOR/list_facts.c" "${flags[@]}" -o list_facts
    cc -O1 "$GENERATOR/random_header.c" -o random_header
}

facts_in() {
    sed -n '/fact_/,$p' "$1" | grep -v '\.LF[BE]' | tac | sed -n '/fact_/,$p' | tac
}

# facts_agree COMPILER ORIGINAL RESTATED [FLAG...]: both headers compile facts.list to the same data.
facts_agree() {
    local compiler=$1 original=$2 restated=$3
    shift 3
    echo 'NUMBER(0)' >>facts.list # only its name is compared
    # shellcheck disable=SC2086
    $compiler -w -fmax-errors=3 -S -include "$original" -include "$GENERATOR/facts.h" "$@" facts.list -o original.s
    # shellcheck disable=SC2086
    $compiler -w -fmax-errors=3 -S -include "$restated" -include "$GENERATOR/facts.h" facts.list -o restated.s
    diff <(facts_in original.s) <(facts_in restated.s) >differences ||
        fail "$compiler sees a difference: $(head -n 30 differences)"
    [ "$(grep -c 'fact_[0-9]*.*:$' restated.s)" -gt 20 ] || fail "too few facts were compared"
}

# values_agree COMPILER ORIGINAL RESTATED: constants, inline functions and macros give the same.
values_agree() {
    local header
    for header in "$2" "$3"; do
        $1 -w -include "$header" "$GENERATOR/print_values.c" -o print_values
        ./print_values >"$header.values"
    done
    diff "$2.values" "$3.values"
    [ "$(wc -l <"$3.values")" -gt 30 ] || fail "too few values were compared"
}

# The object-like macros of a header that is preprocessed with the given flags.
macro_names() {
    cc -dM -E "$@" | sed -n 's/^#define \([A-Za-z]\w*\) .*/\1/p' | sort
}

build_standalone() {
    generate --standalone -o .
}

standalone_pair() {
    once standalone build_standalone
    PAIR=$CACHE/standalone
}

# Writes facts.list for wrapper.h: each type, enumerator and function, and each macro that the
# vendor defines as a number or that the pair restates as a value.
list_vendor_facts() {
    once tools build_tools
    local folder
    for folder in "${CUDA_FLAGS[@]#-I}" "$NVML_INCLUDE"; do
        "$CACHE/tools/list_facts" "$folder/" wrapper.h -w "$@"
    done | sort -u | grep -vE 'FUNCTION\((cuda[A-Z]|cublas.*(Gemm|EmulationStrategy))' >facts.list
    macro_names -xc /dev/null -include limits.h -include math.h -include stdio.h -include stdlib.h \
        -include inttypes.h -include string.h -include stddef.h >system.names
    {
        cc -dM -E -w "$@" wrapper.h | sed -n '/ [0-9]*:[0-9]*$/d; s/^#define \([A-Za-z]\w*\) [(-]*[0-9"].*/\1/p'
        sed -n '/ [0-9]*:[0-9]*$/d; / __[a-z]/d; s/^#define \([A-Za-z]\w*\) \(.*[(0-9].*\|[A-Z_]*\)$/\1/p' cuda_dyn.h | grep -v '^cu[a-z]*[A-Z].*[a-z]\|^nvml'
    } | sort -u | comm -23 - system.names | grep -vE '^(CUDA_DYN|_?NV_)|_INITIALIZER$' |
        while read -r name; do echo "MACRO($name)"; done >macros.list
    # Aliases of types are no values.
    grep -vE "MACRO\(($(sed -n 's/^#define \(\w*\) \(CU[a-z]\|CUDA_.*_v[0-9]$\|cuda.*_t$\).*/\1/p' cuda_dyn.h |
        paste -sd'|'))\)" macros.list >>facts.list
}

layouts_agree() {
    local compiler=$1 libraries=$2
    need "${compiler%% *}"
    generate --standalone --libs "$libraries" -I "$NVML_INCLUDE"
    generate --libs "$libraries" -I "$NVML_INCLUDE" -o vendor
    sed -n '/^#if !defined(CUDA_DYN_LOADER_ONLY)/,$s/^#include <.*/&/p' vendor/cuda_dyn.h >wrapper.h
    list_vendor_facts "${CUDA_FLAGS[@]}" -I"$NVML_INCLUDE"
    [ "$(wc -l <facts.list)" -gt 10000 ] || fail "only $(wc -l <facts.list) facts"
    shift 2
    for compiler in "$compiler" "$@"; do
        facts_agree "$compiler" wrapper.h cuda_dyn.h "${CUDA_FLAGS[@]}" -I"$NVML_INCLUDE"
    done
}

installed_libraries() {
    generate --libs all -I "$NVML_INCLUDE" -o probe 2>/dev/null
    sed -n '1s/.* for \(.*\)\. Do not edit\./\1/p' probe/cuda_dyn.h | tr -d ' '
}

test_layouts_and_values_equal_the_vendors_on_x86_64_and_aarch64() {
    need aarch64-linux-gnu-gcc g++
    layouts_agree 'gcc -xc' all 'g++ -xc++' 'aarch64-linux-gnu-gcc -xc'
}

test_layouts_and_values_equal_the_vendors_on_windows() {
    layouts_agree 'x86_64-w64-mingw32-gcc -xc' "$(installed_libraries | sed 's/,cupti//; s/,nvenc//; s/,cufile//')"
}

# On Windows, cupti.h needs Microsoft's extensions, which MinGW's GCC lacks. The restated header does not.
test_layouts_and_values_of_cupti_equal_the_vendors_on_windows() {
    need x86_64-w64-mingw32-gcc
    need_header cupti.h
    layouts_agree 'clang --target=x86_64-w64-windows-gnu -fms-extensions -xc' cuda,cudart,cupti
    x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -fsyntax-only cuda_dyn.h
}

test_random_headers_are_restated_compatibly() {
    need g++ clang aarch64-linux-gnu-gcc x86_64-w64-mingw32-gcc
    once tools build_tools
    describe_library random
    local seed compilers=('gcc -xc' 'clang -xc' 'g++ -xc++')
    for seed in ${SEEDS:-1 2 3 4 5 6}; do
        echo "seed $seed"
        "$CACHE/tools/random_header" "$seed" 250 >random.h
        "$CUDA_DYN" generate --standalone --describe random.ini random.h -o out
        "$CACHE/tools/list_facts" "$PWD" "$PWD/random.h" -w >facts.list
        sed -n 's/^#define \(M[0-9]*\) .*/MACRO(\1)/p' random.h >>facts.list
        facts_agree 'gcc -xc' random.h out/cuda_dyn.h
        facts_agree 'g++ -xc++' random.h out/cuda_dyn.h
        facts_agree 'aarch64-linux-gnu-gcc -xc' random.h out/cuda_dyn.h
        facts_agree 'x86_64-w64-mingw32-gcc -xc' random.h out/cuda_dyn.h
        values_agree "${compilers[seed % 3]}" random.h out/cuda_dyn.h
        cc -Wall -Wextra -Werror -Wno-psabi -Wno-packed-not-aligned -DCUDA_DYN_PORTABLE -fsyntax-only out/cuda_dyn.c
    done
}

test_header_is_quiet_in_every_standard() {
    need clang g++
    generate --standalone --libs all -I "$NVML_INCLUDE"
    echo '#include "cuda_dyn.h"' >use.c
    local compiler
    for compiler in 'gcc -std=c99' 'gcc -std=c17 -DCUDA_API_PER_THREAD_DEFAULT_STREAM' \
        'clang -std=c99' 'g++ -xc++ -std=c++11' 'clang -xc++ -std=c++20 -DCUDA_DYN_MUST_USE'; do
        $compiler -Wall -Wextra -Werror -fsyntax-only use.c
    done
}

test_c_api_source_compiles_with_only_its_include_changed() {
    need g++
    need_library libcudart.so.13
    standalone_pair
    cc -I"$PAIR" -c "$PAIR/cuda_dyn.c"
    local compiler
    for compiler in 'gcc -xc' 'g++ -xc++ -fsanitize=undefined -fno-sanitize-recover'; do
        $compiler -Wall -Wextra -Werror -I"$PAIR" "$GENERATOR/c_api.c" -xnone cuda_dyn.o -lm -o use
        CUDA_HOME=$TOOLKIT ./use
    done
    # The same file against the vendor's headers shows that it asks for nothing else.
    default_pair
    g++ -w -I"$PAIR" "${CUDA_FLAGS[@]}" -xc++ "$GENERATOR/c_api.c" -xnone "$PAIR/cuda_dyn.o" -o use
    CUDA_HOME=$TOOLKIT ./use
}

test_header_needs_no_vendor_header_and_copies_no_comment() {
    standalone_pair
    cc -M "$PAIR/cuda_dyn.h" "$PAIR/cuda_dyn.c" "${CUDA_FLAGS[@]}" >dependencies
    lacks dependencies "$TOOLKIT"
    lacks "$PAIR/cuda_dyn.h" 'NVIDIA Corporation' '\brief' '/**'
    macro_names "$PAIR/cuda_dyn.h" >names
    equal "$(grep -cxE 'CUDA_VERSION|CUDART_CB|cudaStreamPerThread|CUDAAPI|CUDARTAPI|CUBLASWINAPI' names)" 6
    equal "$(grep -cxE 'FP_NAN|IPPORT_RESERVED' names)" 0
}

test_header_compiles_before_and_after_system_headers() {
    need x86_64-w64-mingw32-gcc
    generate --standalone --libs all -I "$NVML_INCLUDE"
    local case
    for case in gcc:math.h gcc:netinet/in.h gcc:complex.h x86_64-w64-mingw32-gcc:windows.h; do
        printf '#include <%s>\n#include "cuda_dyn.h"\n' "${case#*:}" >after.c
        tac after.c >before.c
        "${case%:*}" -Wall -Wextra -Werror -fsyntax-only before.c after.c
    done
}

test_mixing_with_vendor_headers_works_or_stops_at_once() {
    standalone_pair
    local header
    for header in cuda.h cuda_runtime.h cuda_runtime_api.h cublas_v2.h cublasLt.h cudnn.h nvrtc.h \
        cudaTypedefs.h cudaGL.h cuda_gl_interop.h cuda_profiler_api.h curand.h; do
        printf '#include <%s>\n#include "cuda_dyn.h"\nint f(void) { return cuInit_checked(0); }\n' \
            "$header" >first.c
        cc -Wall -Werror -I"$PAIR" "${CUDA_FLAGS[@]}" -fsyntax-only first.c
        sed '1{h;d};2G' first.c >later.c
        if [ "$header" = cublasLt.h ]; then # it has no include guard
            refuses 'Include it first' cc -I"$PAIR" "${CUDA_FLAGS[@]}" -fsyntax-only later.c
            lacks refusal redefinition redeclaration conflicting
        else
            cc -Wall -Werror -I"$PAIR" "${CUDA_FLAGS[@]}" -fsyntax-only later.c
        fi
    done
    mkdir part
    cp "$(cc -M "${CUDA_FLAGS[@]}" -xc - <<<'#include <cuda.h>' | grep -o '[^ ]*/cuda\.h')" part
    printf '#include <cuda.h>\n#include "cuda_dyn.h"\n' >part.c
    refuses 'Include cuda_dyn.h alone' cc -I"$PAIR" -Ipart -fsyntax-only part.c
    equal "$(grep -c 'error:' refusal)" 1
}

test_driver_pair_mixes_with_a_later_runtime_header() {
    generate --standalone --libs cuda
    printf '#include "cuda_dyn.h"\n#include <cuda_runtime.h>\ncudaUUID_t a; CUuuid *b = &a;\n' >use.c
    cc -Wall -Werror "${CUDA_FLAGS[@]}" -fsyntax-only use.c
}

test_stream_mode_is_chosen_by_each_source_file() {
    standalone_pair
    echo 'void f(void) { cuMemcpyHtoD(0, 0, 0); cuStreamQuery(0); cudaStreamQuery(0); }' >use.c
    cc -include "$PAIR/cuda_dyn.h" -c use.c
    equal "$(nm -uj use.o | grep -v ^cuda_dyn_ | xargs)" 'cuMemcpyHtoD_v2 cuStreamQuery cudaStreamQuery'
    cc -include "$PAIR/cuda_dyn.h" -DCUDA_API_PER_THREAD_DEFAULT_STREAM -c use.c
    equal "$(nm -uj use.o | grep -v ^cuda_dyn_ | xargs)" 'cuMemcpyHtoD_v2_ptds cuStreamQuery_ptsz cudaStreamQuery_ptsz'
}

test_deprecated_functions_still_warn() {
    standalone_pair
    echo 'int f(CUcontext c) { return cuCtxDetach(c); }' >use.c
    refuses deprecated cc -Werror -include "$PAIR/cuda_dyn.h" -fsyntax-only use.c
    cc -Werror -DCUDA_ENABLE_DEPRECATED -include "$PAIR/cuda_dyn.h" -fsyntax-only use.c
}

# The expected output is the part between the two markers; REFRESH=1 rewrites it.
test_fixture_is_restated_as_expected() {
    local fixtures=$GENERATOR/fixtures
    "$CUDA_DYN" generate --standalone --verbose --describe "$fixtures/odd.ini" -I "$fixtures" \
        --ignore-macro 'ODD_IGNORED*' 2>notes
    sed -n '/^#else \/\* the declarations/,/^#ifndef CUDA_DYN_HEADERS_MISSING_/p' cuda_dyn.h |
        sed '/^\/\* ---- include.layout/,/^#define CUDA_DYN_DEPRECATED_ __declspec/d' >actual
    grep -E 'not bound|variadic|macro ODD|macro [a-z]' notes >>actual
    [ -z "${REFRESH:-}" ] || cp actual "$fixtures/odd.expected"
    diff "$fixtures/odd.expected" actual
    local compiler
    for compiler in 'gcc -xc -std=c99' 'g++ -xc++'; do
        $compiler -Wall -Wextra -Werror -fsyntax-only -include math.h -include netinet/in.h cuda_dyn.h
    done
}
