# shellcheck shell=bash
# Calls through the loader behave as calls of a program that is linked directly.
CALLS=$ROOT/tests/calls

# library FOLDER SONAME SOURCE FLAG...
library() {
    mkdir -p "$1"
    cc -shared -fPIC "$CALLS/$3" "-Wl,-soname,$2" -o "$1/$2" "${@:4}"
}

build_sample_loader() {
    "$CUDA_DYN" generate --describe "$CALLS/sample.ini" -I "$CALLS"
    cc -fPIC -Wall -Wextra -Werror -c cuda_dyn.c
}

# both SOURCE FLAG...: builds ./direct and ./lazy against lib/libsample.so.1.
both() {
    once sample build_sample_loader
    LOADER=$CACHE/sample/cuda_dyn.o
    [ -e lib/libsample.so.1 ] || library lib libsample.so.1 sample.c
    export LD_LIBRARY_PATH=$PWD/lib
    cc -pthread "$CALLS/$1" "${@:2}" lib/libsample.so.1 -o direct
    cc -pthread "$CALLS/$1" "${@:2}" "$LOADER" -o lazy
}

# alike EXPECTED [NAME=VALUE...]: what both programs print.
alike() {
    equal "$(timeout 20 env "${@:2}" ./direct)" "$1"
    equal "$(timeout 20 env "${@:2}" ./lazy)" "$1"
}

test_preloaded_tools_get_the_call_and_reach_the_library() {
    both print.c
    library tools libhundred.so tool.c -DADD=100
    library tools libthousand.so tool.c -DADD=1000 -Wl,--hash-style=sysv
    alike '1 2'
    alike '101 2' LD_PRELOAD="$PWD/tools/libhundred.so"
    alike '1101 2' LD_PRELOAD="libm.so.6 $PWD/tools/libhundred.so:$PWD/tools/libthousand.so"
}

test_other_majors_and_other_loaders_are_no_tools() {
    echo 'SAMPLE_1 { sample_*; };' >one.map
    echo 'SAMPLE_2 { sample_*; };' >two.map
    library lib libsample.so.1 sample.c -Wl,--version-script=one.map
    both print.c
    library other libstatic_copy.so sample.c -DNUMBER=9 -Wl,--version-script=two.map
    alike '1 2' LD_PRELOAD="$PWD/other/libstatic_copy.so"
    library other libsample.so.2 sample.c -DNUMBER=9
    equal "$(LD_PRELOAD=$PWD/other/libsample.so.2 ./lazy)" '1 2'
    sed 's/so\.1/so.2/' "$CALLS/sample.ini" >second.ini
    "$CUDA_DYN" generate --describe second.ini -I "$CALLS" --prefix second
    cc -shared -fPIC -DSECOND_DYN_SHARED second_dyn.c -o libstubs.so
    equal "$(SECOND_DYN_PATH=$PWD/other LD_PRELOAD=$PWD/libstubs.so ./lazy)" '1 2'
}

test_functions_are_found_as_the_os_loader_finds_them() {
    both print.c
    library lib libsample.so.1 sample.c -Wl,--hash-style=sysv
    alike '1 2'
    library lib libmoved.so sample.c -DNUMBER=7
    cc -shared -xc /dev/null -xnone -Wl,--no-as-needed,-soname,libsample.so.1 lib/libmoved.so -o lib/libsample.so.1
    alike '7 2'
    echo 'OLD { }; NEW { sample_*; } OLD;' >versions.map
    library lib libsample.so.1 sample.c -DWITH_OLD_VERSION -Wl,--version-script=versions.map
    both print.c
    alike '1 2'
}

test_every_export_of_the_real_libraries_is_where_dlsym_finds_it() {
    need_library libcudart.so.13 libcublas.so.13
    default_pair
    cc "$CALLS/compare_symbols.c" -I"$PAIR" "${CUDA_FLAGS[@]}" "$PAIR/cuda_dyn.o" -o compare
    nm -D --defined-only --without-symbol-versions "$TOOLKIT_LIB"/libcu{dart,blas,blasLt}.so.13 | awk '$2 == "T" { print $3 }' >names
    [ "$(CUDA_DYN_PATH=$TOOLKIT_LIB ./compare <names)" -gt 1000 ] || fail "too few symbols were found"
}

test_first_call_needs_neither_the_os_loaders_lock_nor_the_heap() {
    both under_lock.c
    alike '1 2, 0 allocations'
}
