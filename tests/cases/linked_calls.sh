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

test_definitions_ahead_of_the_library_win_whoever_holds_them() {
    library tools libhundred.so tool.c -DADD=100
    both print.c -Wl,--no-as-needed "$PWD/tools/libhundred.so" -Wl,-rpath,"$PWD/tools"
    alike '101 2'
    # What only another library needs comes later.
    library tools libnine.so sample.c -DNUMBER=9
    cc -shared -xc /dev/null -xnone -Wl,--no-as-needed "$PWD/tools/libnine.so" -o tools/libuser.so
    both print.c -Wl,--no-as-needed "$PWD/tools/libuser.so" -Wl,-rpath-link,tools
    alike '1 2' LD_LIBRARY_PATH="$PWD/lib:$PWD/tools"
    # The program has a definition, or has opened a tool, and a plugin makes the calls.
    local way library=lib/libsample.so.1
    for way in direct lazy; do
        [ $way = direct ] || library=$LOADER
        cc -shared -fPIC -Dmain=print "$CALLS/print.c" "$library" -o $way.so
        cc -rdynamic -DNUMBER=5 "$CALLS/sample.c" "$CALLS/open.c" -o holder
        equal "$(./holder ./$way.so)" '5 2'
        library tools libseven.so sample.c -DNUMBER=7
        cc "$CALLS/open.c" -o opener
        equal "$(./opener tools/libseven.so ./$way.so)" '7 2'
    done
    # A tool behind exported stubs gets the call once, and so does one ahead of them.
    cc -shared -fPIC -DCUDA_DYN_SHARED "$CACHE/sample/cuda_dyn.c" -o lib/libstubs.so
    cc "$CALLS/print.c" lib/libstubs.so -o lazy
    equal "$(LD_PRELOAD=$PWD/tools/libhundred.so ./lazy)" '101 2'
    equal "$(LD_PRELOAD="$PWD/lib/libstubs.so $PWD/tools/libhundred.so" ./lazy)" '101 2'
}

test_only_the_programs_libraries_are_global() {
    both open.c -DCALLS_FIRST
    cc -shared -fPIC -Dmain=print "$CALLS/print.c" -o relying.so
    equal "$(./direct ./relying.so)" '1 2'
    equal "$(./lazy ./relying.so)" '1 2'
    cc -shared -fPIC -Dmain=print "$CALLS/print.c" "$LOADER" -o private.so
    cc -DTELLS_GLOBAL "$CALLS/open.c" -o opener
    equal "$(./opener ./private.so | xargs)" '1 2 local'
}

test_other_versions_and_other_loaders_are_no_tools() {
    echo 'SAMPLE_1 { sample_*; };' >one.map
    echo 'SAMPLE_2 { sample_*; };' >two.map
    library lib libsample.so.1 sample.c -Wl,--version-script=one.map
    both print.c
    library other libstatic_copy.so sample.c -DNUMBER=9 -Wl,--version-script=two.map
    alike '1 2' LD_PRELOAD="$PWD/other/libstatic_copy.so"
    library other libsample.so.2 sample.c -DNUMBER=9
    alike '9 2' LD_PRELOAD="$PWD/other/libsample.so.2"
    library other libsame_version.so sample.c -DNUMBER=8 -Wl,--version-script=one.map
    alike '8 2' LD_PRELOAD="$PWD/other/libstatic_copy.so $PWD/other/libsame_version.so"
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

test_answer_from_before_an_override_never_stays_in_a_slot() {
    default_pair
    cc -pthread -I"$PAIR" "${CUDA_FLAGS[@]}" "$CALLS/stale.c" "$PAIR/cuda_dyn.o" -o app
    equal "$(timeout 20 ./app)" '1 2'
}

# Plugins with a table of their own, as cuew makes, have variables with the driver's names.
test_driver_is_global_only_if_the_program_calls_it() {
    fake_driver 13000
    echo 'int cudaGetLastError(void) { return 0; }' |
        cc -shared -fPIC -xc - -Wl,-soname,libcudart.so.13 -o libcudart.so.13
    "$CUDA_DYN" archives --toolkit "$TOOLKIT" --libs cuda,cudart -o lazy
    echo '#include <dlfcn.h>
int cudaGetLastError(void), cuDriverGetVersion(int *);
int main(int version) { cudaGetLastError(); MORE; return !dlsym(0, "cuDriverGetVersion"); }' >app.c
    cc -w -DMORE= app.c -Llazy -lcudart -lcuda -o runtime
    cc -w '-DMORE=cuDriverGetVersion(&version)' app.c -Llazy -lcudart -lcuda -o driver
    export LD_LIBRARY_PATH=$PWD
    ./driver
    if ./runtime; then fail "the driver is global"; fi
    cc -shared -fPIC -xc - -o table.so <<<'void *cuDriverGetVersion;'
    LD_PRELOAD=$PWD/table.so ./driver
}

test_library_that_ends_itself_at_exit_gives_a_status() {
    both at_exit.c
    alike '0 0 0 '
    library lib libsample.so.1 sample.c -DWITH_GLOBAL
    equal "$(./direct)" '0 0 0 '
    equal "$(./lazy)" '0 0 -1 '
    alike '0 0 0 ' LD_PRELOAD="$PWD/lib/libsample.so.1"
    cc -shared -fPIC "$CALLS/at_exit.c" "$LOADER" -o plugin.so
    cc "$CALLS/unload.c" -o unload
    equal "$(./unload ./plugin.so)" '0 0 0 0 0 0 '
}

test_driver_that_has_ended_is_not_started() {
    default_pair
    library lib libcuda.so.1 late_start.c -DDRIVER
    echo 'int cuInit(unsigned); int cudaFree(void *p) { return cuInit(!p); }' |
        cc -shared -fPIC -xc - -xnone lib/libcuda.so.1 -Wl,-soname,libcudart.so.13 -o lib/libcudart.so.13
    cc "$CALLS/late_start.c" "$PAIR/cuda_dyn.o" -o app
    export LD_LIBRARY_PATH=$PWD/lib
    equal "$(./app started)" '4 4'
    equal "$(./app)" '303 303'
}

test_last_error_includes_a_missing_function() {
    default_pair
    library lib libcudart.so.13 last_error.c -DRUNTIME "${CUDA_FLAGS[@]}"
    cc -pthread "$CALLS/last_error.c" "${CUDA_FLAGS[@]}" "$PAIR/cuda_dyn.o" -o app
    CUDA_DYN_PATH=$PWD/lib ./app >out
    equal "$(head -n 5 out | paste -sd ,)" \
        'none 0 0 0,other thread 0 0 0,missing 302 302 0,missing last 302 302 0,missing first 101 101 0'
    has out "cudaFree is missing from $PWD/lib/libcudart.so.13. Use a build"
    CUDA_DYN_CUDA_LIBRARY=/absent CUDA_DYN_CUDART_LIBRARY=/absent ./app >out
    has out 'missing 35 35 35' 'cannot load the CUDA runtime'
    equal "$(wc -l <out)" 6
}

# fake_driver VERSION
fake_driver() {
    echo "int cuDriverGetVersion(int *version) { *version = $1; return 0; }" |
        cc -shared -fPIC -xc - -Wl,-soname,libcuda.so.1 -o libcuda.so.1
}

test_real_runtime_says_what_is_wrong_with_the_driver() {
    need_library libcudart.so.13
    [ ! -e /dev/nvidiactl ] || skip "this machine has a driver"
    default_pair
    cc "$CALLS/causes.c" -I"$PAIR" "${CUDA_FLAGS[@]}" "$PAIR/cuda_dyn.o" -o app
    export CUDA_DYN_PATH=$TOOLKIT_LIB:$PWD
    ./app >out 2>checked
    equal "$(wc -l <out)" 1
    has out 'cudaErrorInsufficientDriver: cannot load the CUDA driver (libcuda.so.1)' "Install NVIDIA's GPU driver"
    has checked 'failed: cudaErrorInsufficientDriver (35)' 'tried:'
    fake_driver 12040
    ./app >out 2>checked
    has out "($PWD/libcuda.so.1) supports CUDA 12.4, but $TOOLKIT_LIB/libcudart.so.13 needs CUDA 13. Update"
    equal "$(grep -c 'supports CUDA 12.4' checked)" 1
}

test_missing_function_blames_age_only_when_that_is_the_cause() {
    default_pair
    echo 'int main(void) { CUdeviceptr p; cuMemAllocAsync_checked(&p, 1, 0); }' |
        cc -include "$PAIR/cuda_dyn.h" "${CUDA_FLAGS[@]}" -xc - -xnone "$PAIR/cuda_dyn.o" -o app
    fake_driver 11010
    CUDA_DYN_PATH=$PWD ./app 2>out
    has out 'version 11.1; it came with CUDA 11.2. Update the CUDA driver.'
    fake_driver 11020
    CUDA_DYN_PATH=$PWD ./app 2>out
    has out 'version 11.2. Use a build of the CUDA driver that exports it.'
}

# part NAME PREFIX TOOLKIT OPTION...: a static library with a loader, whose NAME() calls the runtime.
part() {
    local flags
    mapfile -t flags < <(include_flags "$3")
    "$CUDA_DYN" generate --toolkit "$3" --libs cudart --prefix "$2" -o "$1" "${@:4}"
    echo "#include \"$2_dyn.h\"
        int $1(void) { int version; return cudaRuntimeGetVersion(&version); }" >"$1/part.c"
    env -C "$1" "${COMPILER:-cc}" -w "${flags[@]}" -c part.c "$2_dyn.c"
    ar rcs "lib$1.a" "$1"/*.o
}

two_loaders_collide() {
    local only=(--only cudaRuntimeGetVersion) name
    part first cuda "$TOOLKIT" "${only[@]}"
    part same cuda "$TOOLKIT" "${only[@]}"
    part older cuda "$(other_toolkit 12.9)" "${only[@]}"
    part renamed other "$TOOLKIT" "${only[@]}"
    for name in same older renamed; do
        echo "int first(void), $name(void); int main(void) { return first() + $name(); }" >"$name.c"
    done
    "${COMPILER:-cc}" same.c libfirst.a libsame.a -o app
    for name in older renamed; do
        refuses two_different_loaders_of_cudart "${COMPILER:-cc}" "$name.c" libfirst.a "lib$name.a"
        refuses two_different_loaders_of_cudart "${COMPILER:-cc}" "$name.c" "lib$name.a" libfirst.a
    done
}

# explains_first ARGUMENT...: the link fails, and its first complaint says why.
explains_first() {
    if cc "$@" 2>log; then
        fail "$* linked"
    fi
    grep -m1 'multiple definition' log >first_error
    has first_error cudadyn_two_different_loaders_named_cuda_dyn
}

test_two_loaders_of_different_libraries() {
    part first cuda "$TOOLKIT" --only cudaRuntimeGetVersion
    part wider cuda "$TOOLKIT" --libs cudart,cuda --only cudaRuntimeGetVersion --only cuInit
    "$CUDA_DYN" generate --toolkit "$TOOLKIT" --libs cuda --only cuInit -o driver
    cc "${CUDA_FLAGS[@]}" -O1 -c driver/cuda_dyn.c
    ar rcs libdriver.a cuda_dyn.o
    echo 'int first(void), wider(void); int main(void) { return first() + wider(); }' >wider.c
    echo 'int first(void), cuInit(unsigned); int main(void) { return first() + cuInit(0); }' >apart.c
    cc wider.c libwider.a libfirst.a
    explains_first wider.c libfirst.a libwider.a
    explains_first apart.c libfirst.a libdriver.a
    explains_first apart.c libdriver.a libfirst.a
}

test_two_loaders_are_shared_or_fail_to_link() { two_loaders_collide; }

test_two_loaders_under_mingw() {
    need x86_64-w64-mingw32-gcc
    COMPILER=x86_64-w64-mingw32-gcc two_loaders_collide
}
