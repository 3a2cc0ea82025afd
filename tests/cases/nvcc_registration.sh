# shellcheck shell=bash
# The registration of kernels, on a fake runtime. tests/nvcc/object.c stands in for nvcc's object.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"
SOURCES=$ROOT/tests/nvcc

# with_kernels PLATFORM [FLAG...]: builds the fake runtime, a host and plugins into BUILT.
with_kernels() {
    on "$@"
    use_pair kernels --standalone --only cudaGetLastError --only cudaPeekAtLastError
    build_loader
    BUILT=$CACHE/registration-$PLATFORM${LOADER_FLAGS[*]}
    once "${BUILT##*/}" build_modules
    RUNTIME=$(at "$BUILT/lib/$(file_of cudart)")
    PROGRAM=$BUILT/host$EXE
    CUDA_DYN_PATH=$(at "$BUILT/lib")
    CUDA_DYN_CUDA_LIBRARY=$(at absent)
    export CUDA_DYN_PATH CUDA_DYN_CUDA_LIBRARY
}

# object NAME OUTPUT FLAG...
object() {
    "${COMPILER[@]}" "${WARNINGS[@]}" -fPIC -DOBJECT="$1" "${@:3}" -c "$SOURCES/object.c" -o "$2"
}

# plugin FILE INPUT...
plugin() {
    if [ -n "$EXE" ]; then
        link_program "$1" -shared -static-libgcc "${@:2}"
    else
        "${COMPILER[@]}" -shared -o "$@"
    fi
}

build_modules() {
    link_library "lib/$(file_of cudart)" "$SOURCES/fake_runtime.c"
    object own own.o
    object plugin plugin.o
    object plugin launcher.o -DNO_KERNELS
    "${COMPILER[@]}" "${WARNINGS[@]}" -I"$PAIR" -c "$SOURCES/host.c"
    link_program "host$EXE" host.o own.o "$LOADER"
    plugin plugin.dll plugin.o "$LOADER"
    cp plugin.dll second.dll
    plugin launcher.dll launcher.o "$LOADER"
}

# The host, linked with the runtime itself.
build_direct() {
    "${COMPILER[@]}" -DDIRECT -c "$SOURCES/host.c"
    PROGRAM=$PWD/direct
    link_program direct host.o "$BUILT/own.o" "$RUNTIME" -Wl,-rpath,"$BUILT/lib"
}

# outline TEXT: the last run printed that, apart from each binary's contents.
outline() {
    equal "$(grep -vE '^(kernel|variable|managed total|end) |^runtime ends' out | paste -sd'|')" "$1"
}

opening() {
    echo "open=$(at "$BUILT/$1.dll")"
}

start_loads_nothing() {
    CUDA_DYN_LOG=1 run "$(opening plugin)" close
    outline ''
}

each_way_of_loading_replays() {
    run say=main launch launch
    outline 'main|register own|status 0, sum 3|status 0, sum 3|unregister own'
    has out 'kernel add add -1 0' 'kernel one two 64 32' 'managed total total 0 512 1 0' \
        'variable on_device table 1 5368709120 0 1'
    run load say=done
    outline 'register own|loaded 1|done|unregister own'
    CUDA_DYN_PATH='' run "handle=$RUNTIME" say=done launch
    outline 'register own|done|status 0, sum 3|unregister own'
    CUDA_DYN_PATH='' run "lookup=$RUNTIME" say=done launch
    has out 'end own' 'status 0, sum 3'
}

no_runtime_gives_a_status() {
    CUDA_DYN_PATH='' run launch launch folder=lib launch
    outline 'status 35, sum 0|status 35, sum 0|register own|status 0, sum 3|unregister own'
}

managed_variables() {
    run managed managed
    outline 'register own|managed 7|managed 8|unregister own'
    CUDA_DYN_PATH='' run managed managed launch
    has out 'managed 0' 'managed 1' 'status 35' "$(file_of cudart)"
    equal "$(grep -c 'defines total are in host memory, and start as zeros' out)" 1
    FAKE_NO_GPU=1 run managed managed
    has out 'managed 1' 'cannot use a GPU'
}

plugins_come_and_go() {
    local used='status 0, sum 3|unregister plugin'
    run "$(opening plugin)" close "$(opening plugin)" launch close "$(opening plugin)" say=open launch close
    outline "register plugin|register own|$used|register plugin|open|$used|unregister own"
    run "$(opening plugin)" launch
    lacks out late
    run launch "$(opening plugin)" launch close
    outline "register own|status 0, sum 3|register plugin|$used|unregister own"
}

modules_launch_each_others_kernels() {
    local steps
    for steps in 'launcher launch-previous' 'plugin launch-previous' 'plugin previous-launches'; do
        run "$(opening "${steps% *}")" "${steps#* }"
        has out 'status 0, sum 3'
    done
    run "$(opening plugin)" "$(opening second)" launch-previous
    has out 'status 0, sum 3'
    run load "$(opening plugin)" previous-launches
    has out 'status 0, sum 3'
    CUDA_DYN_PATH='' run folder=lib "$(opening plugin)" launch previous-launches launch
    equal "$(grep status out | paste -sd'|')" 'status 35, sum 0|status 0, sum 3|status 0, sum 3'
}

first_launches_race() {
    run race
    outline 'register own|unregister own'
    run "$(opening plugin)" "$(opening second)" race
    equal "$(grep -c '^register' out)" 3
}

scenes() {
    with_kernels "$@"
    each start_loads_nothing each_way_of_loading_replays no_runtime_gives_a_status \
        managed_variables plugins_come_and_go modules_launch_each_others_kernels first_launches_race
}

test_with_gcc() { scenes gcc; }
test_with_stubs_in_c_under_sanitizers() { ASAN_OPTIONS=detect_leaks=0 scenes asan -DCUDA_DYN_PORTABLE; }
test_on_aarch64() { scenes aarch64; }
test_with_mingw() { scenes mingw; }

test_with_the_branches_for_msvc() {
    slow
    with_kernels msvc
    each modules_launch_each_others_kernels managed_variables
}

test_races_under_tsan() {
    with_kernels tsan
    first_launches_race
}

test_the_runtime_sees_what_direct_linking_shows_it() {
    with_kernels gcc
    run launch managed
    mv out lazy
    build_direct
    run launch managed
    diff out lazy
}

test_modules_that_link_the_runtime_directly() {
    with_kernels gcc
    plugin direct.dll "$BUILT/launcher.o" "$RUNTIME" -Wl,-rpath,"$BUILT/lib"
    run load open=./direct.dll launch-previous
    has out 'status 0, sum 3'
    build_direct
    CUDA_DYN_PATH='' run "$(opening plugin)" previous-launches close "$(opening plugin)" launch
    equal "$(grep -c 'status 0, sum 3' out)" 2
}

test_loaders_with_other_prefixes_and_linkers_find_each_other() {
    need ld.lld
    with_kernels gcc
    generate_pair --standalone --only cudaGetLastError --prefix other
    gcc -fPIC -ffunction-sections -fdata-sections -c other_dyn.c
    plugin other.dll -fuse-ld=lld -s -Wl,--gc-sections,-z,defs "$BUILT/plugin.o" other_dyn.o
    run open=./other.dll previous-launches
    has out 'status 0, sum 3'
    OTHER_DYN_PATH=$CUDA_DYN_PATH run open=./other.dll launch-previous
    has out 'status 0, sum 3'
    equal "$(nm -D --defined-only other.dll | awk '{ print $3 }')" plugin
}

test_plugins_that_share_one_loader() {
    with_kernels gcc
    gcc -shared -fPIC -DCUDA_DYN_SHARED "$PAIR/cuda_dyn.c" -o "$PWD/libloader.so"
    plugin sharing.dll "$BUILT/plugin.o" "$PWD/libloader.so"
    PROGRAM=./host
    link_program host "$BUILT"/{host,own}.o "$PWD/libloader.so"
    run open=./sharing.dll close launch open=./sharing.dll launch close
    outline 'register own|status 0, sum 3|register plugin|status 0, sum 3|unregister plugin|unregister own'
    run open-in-replay=./sharing.dll launch
    has out 'register plugin' 'status 0, sum 3'
}

test_constructors_and_forks_do_not_deadlock() {
    with_kernels gcc
    RUNNER=(timeout 20)
    run "open-in-replay=$BUILT/plugin.dll" launch
    has out 'register plugin' 'status 0, sum 3'
    run fork launch
    outline 'register own|status 0, sum 3|unregister own|register own|status 0, sum 3|unregister own'
    run fork-in-replay launch
    equal "$(grep status out | paste -sd'|')" 'status 303, sum 0|status 0, sum 3'
    object plugin eager.o -DEAGER -DLATE
    plugin eager.dll eager.o "$LOADER"
    run open=./eager.dll launch-previous close open=./eager.dll
    has out 'status 0, sum 3'
}

test_kernels_outlive_the_destructors_of_their_plugin() {
    with_kernels gcc
    object plugin tidy.o -DTIDY
    plugin tidy.dll tidy.o "$LOADER"
    local ending='last status 0, sum 3|unregister plugin|unregister own'
    run open=./tidy.dll launch close
    outline "register plugin|register own|status 0, sum 3|$ending"
    run open=./tidy.dll load close
    outline "register own|register plugin|loaded 1|$ending"
}

test_plugins_are_unloaded_during_the_first_launch() {
    with_kernels gcc
    RUNNER=(timeout 20)
    for _ in $(seq "${ROUNDS:-10}"); do
        run "churn=$BUILT/plugin.dll"
        equal "$(grep -c '^register' out)" "$(grep -c '^unregister' out)"
    done
}

test_tracing_shows_launches() {
    with_kernels gcc -DCUDA_DYN_TRACE
    start_loads_nothing
    run launch
    has out '__cudaLaunchKernel(kernel=' 'gridDim={3 1 1}' 'status 0, sum 3'
}

test_the_other_toolkit_serves_only_if_it_can() {
    with_kernels gcc
    renumber "$(other_toolkit 12.9)" 76
    generate_pair --standalone --only cudaGetLastError --also-toolkit 76
    PROGRAM=./host
    link_program host "$BUILT"/{host,own}.o cuda_dyn.c
    link_library "able/$(file_of cudart 76)" "$SOURCES/fake_runtime.c"
    link_library "unable/$(file_of cudart 76)" -DTOO_OLD "$SOURCES/fake_runtime.c"
    CUDA_DYN_PATH=$PWD/able run launch
    has out 'status 0, sum 3'
    CUDA_DYN_PATH=$PWD/unable run launch why
    has out 'status 35, sum 0' "lacks __cudaGetKernel, and so cannot launch this program's kernels"
    lacks out 'register own'
    CUDA_DYN_PATH='' run "handle=$PWD/unable/$(file_of cudart 76)" launch
    has out 'status 302, sum 0'
}
