# shellcheck shell=bash
# What a program sees at its first device query: statuses, --require and CUDA_DYN_DISABLE.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"
SOURCES=$ROOT/tests/fallback
ON_GPU='driver 0 13020, devices 0 1, last 0, free 0'
REFUSED='driver 0 13020, devices 100 0, last 100, free 0'

# machine COMPILER: has a driver, a runtime and cuRAND. Each is hidden by moving its file away.
machine() {
    "$1" -shared -fPIC "$SOURCES/fake.c" -o cuda.dll
    "$1" -shared -fPIC -DANNOUNCE "$SOURCES/fake.c" -o curand.dll
    cp cuda.dll cudart.dll
    local name
    for name in cuda cudart curand; do
        export "CUDA_DYN_${name^^}_LIBRARY=$(at "$name.dll")"
    done
    PROGRAM=./query${EXE:-}
}

# archives_requiring_all [OPTION...]
archives_requiring_all() {
    "$CUDA_DYN" archives --toolkit "$TOOLKIT" --libs cuda,cudart,curand --require all -o lazy "$@"
}

# query COMPILER FLAG...
query() {
    "$1" "${CUDA_FLAGS[@]}" "$SOURCES/query.c" "${@:2}" -o "$PROGRAM"
}

noted() {
    readelf -p .note.dlopen "$PROGRAM" | grep -o '"feature":"[a-z]*"' | cut -d'"' -f4 | sort | xargs
}

EXE='' RUNNER=() SEPARATOR=:

test_a_missing_runtime_means_no_gpu() {
    default_pair
    machine cc
    query cc -DWITH_API -I"$PAIR" "$PAIR/cuda_dyn.o"
    run
    equal "$(cat out)" "$ON_GPU"
    rm cudart.dll
    run
    has out 'driver 0 13020, devices 100 0, last 100, free 100' 'failed: cudaErrorNoDevice (100)'
    lacks out 'CUDA driver'
    rm cuda.dll
    run
    has out 'driver 0 0, devices 35 0, last 35, free 35'
    grep -q '^cannot load the CUDA driver.* Also, cannot load the CUDA runtime' out || fail "$(cat out)"
}

test_disabled_libraries_count_as_not_installed() {
    default_pair
    machine cc
    query cc -DWITH_DRIVER "$PAIR/cuda_dyn.o"
    local value
    for value in '' 0 false cudnn cud 'cuda_,cudarts'; do
        CUDA_DYN_DISABLE=$value run
        has out "$ON_GPU" 'cuInit 0'
    done
    for value in 1 all true ON cuda 'cudnn, CUDA'; do
        CUDA_DYN_DISABLE=$value run
        has out 'driver 0 0, devices 35 0' 'cuInit 303: the CUDA driver is not available, as CUDA_DYN_DISABLE'
    done
    CUDA_DYN_DISABLE=cudart run
    has out 'devices 100 0' 'the CUDA runtime is not available, as CUDA_DYN_DISABLE hides it' 'cuInit 0'
    CUDA_DYN_DISABLE=cublaslt "$CUDA_DYN" doctor >out || true
    has out 'cuBLAS is not available, as CUDA_DYN_DISABLE hides cublaslt'
}

test_a_named_library_is_required_without_any_stub() {
    machine cc
    generate --libs cuda,cudart --used-by "$SOURCES/query.c" --require cuRAND 2>notes
    query cc -Wall -Wextra -Werror -DWITH_DRIVER -DWITH_API -I. cuda_dyn.c
    run
    has out "$ON_GPU" 'cuInit 0'
    lacks out loaded
    mv curand.dll later
    run later curand.dll
    has out "$REFUSED" 'cuInit 100: cannot load cuRAND' 'failed: cudaErrorNoDevice (100)' 'devices 0 1'
    lacks out loaded
    CUDA_DYN_DISABLE=curand run
    has out "$REFUSED" 'cuRAND is not available, as CUDA_DYN_DISABLE'
    rm cuda.dll curand.dll
    run
    grep -q '^cuInit 100: cannot load the CUDA driver.* Also, cannot load cuRAND' out || fail "$(cat out)"
}

# all_means_what_was_linked COMPILER FLAG...
all_means_what_was_linked() {
    query "$@" -DWITH_API -Ilazy -Llazy -lcurand -lcudart
    CUDA_DYN_DISABLE=curand run
    equal "$(cat out)" "$ON_GPU"
    [ -n "$EXE" ] || equal "$(noted)" 'cuda cudart'
    query "$@" -DWITH_CURAND -DWITH_DRIVER -Llazy -lcudart -lcuda -lcurand
    run
    has out "$ON_GPU" 'cuInit 0'
    lacks out loaded
    CUDA_DYN_DISABLE=curand run
    has out "$REFUSED" 'cuInit 100: cuRAND is not available'
    [ -n "$EXE" ] || equal "$(noted)" 'cuda cudart curand'
}

test_all_is_decided_by_the_link() {
    need ld.gold ld.lld
    machine cc
    archives_requiring_all
    all_means_what_was_linked cc
    all_means_what_was_linked cc -fuse-ld=gold -no-pie
    all_means_what_was_linked cc -fuse-ld=lld -Wl,--gc-sections
}

test_all_is_decided_by_the_link_with_stubs_in_c() {
    machine cc
    CFLAGS='-O0 -DCUDA_DYN_PORTABLE' archives_requiring_all --used-by "$SOURCES/query.c"
    all_means_what_was_linked cc
}

test_all_is_decided_by_the_link_on_windows() {
    slow
    local compiler=x86_64-w64-mingw32-gcc
    need $compiler wine
    EXE=.exe RUNNER=(wine) SEPARATOR=';'
    start_wine
    machine $compiler
    CC=$compiler CFLAGS=-O0 archives_requiring_all --used-by "$SOURCES/query.c"
    all_means_what_was_linked $compiler
}

test_the_build_says_when_the_query_is_out_of_reach() {
    need_library libcudart_static.a
    generate --libs curand --require all 2>notes
    has notes '--require does nothing' 'static runtime'
    generate --libs cuda,cudart,curand --used-by "$SOURCES/query.c" --require all 2>notes
    cc -c "${CUDA_FLAGS[@]}" cuda_dyn.c
    PROGRAM=query
    query cc cuda_dyn.o 2>>notes
    lacks notes static
    query cc cuda_dyn.o "$TOOLKIT_LIB/libcudart_static.a" 2>notes
    has notes libcudart_static.a 'the static CUDA runtime, --require cannot reach its cudaGetDeviceCount'
}

test_what_cannot_be_required_is_refused() {
    refuses "'cudn' is no library. Did you mean" generate --libs cuda --require cudn
    refuses '--require is empty' generate --libs cuda --require ,
    refuses 'must bind that library too' generate --libs cudart --also-toolkit "$(other_toolkit 12.9)" --require cublas
    small_toolkit
    refuses 'not known without curand.h' "$CUDA_DYN" generate --toolkit "$SMALL_TOOLKIT" --libs cuda --require curand
}
