# shellcheck shell=bash disable=SC2016
# Scenes that run twice, linked directly and through the loader, and must load the same files.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

# link_twice FILE LIBRARY LINKER-FLAG...: makes FILE-direct and FILE-lazy. One that is named
# "plugin" is a module, for ./host.
link_twice() {
    local file=$1 library link=link_program object=$OBJECTS/caller.o
    library=$FAKES/$(file_of "$2")
    mkdir -p "$(dirname "$file")"
    [[ $file != *plugin ]] || link=link_library object=$OBJECTS/plugin.o
    local flags=("-Wl,-rpath-link,$FAKES" "${@:3}")
    [ -z "$EXE" ] || flags=() # Windows looks beside the module anyway
    "$link" "$file-direct$EXE" "$object" "$library" "${flags[@]}"
    "$link" "$file-lazy$EXE" "$object" "$LOADER" "${flags[@]}"
}

# constructed FILE OPERAND...: runs it, and prints the real path of each fake that was loaded.
constructed() {
    local path
    if [[ $1 = *plugin-* ]]; then
        FAKE_ANNOUNCE=1 PROGRAM=$OBJECTS/host$EXE run "./$1$EXE" "${@:2}"
    else
        FAKE_ANNOUNCE=1 PROGRAM=$PWD/$1$EXE run "${@:2}"
    fi
    sed -n 's/^constructed //p' out | while read -r path; do
        realpath --relative-to=. "$(dirname "$path")"
    done | sort | xargs
}

# both_load FOLDERS FILE OPERAND...: each way loads one file from each of the folders, and no other.
both_load() {
    equal "direct: $(constructed "$2-direct" "${@:3}")" "direct: $1"
    equal "lazy: $(constructed "$2-lazy" "${@:3}")" "lazy: $1"
}

# Activates both kinds of environment, each with a copy of everything.
activate_environments() {
    put venv/lib/python3.12/site-packages/nvidia/cu77/lib cudart cublas cublasLt
    put venv/Lib/site-packages/nvidia/cu77/bin cudart cublas cublasLt
    put conda/lib cudart cublas cublasLt
    export VIRTUAL_ENV CONDA_PREFIX CUDA_HOME
    VIRTUAL_ENV=$(at venv) CONDA_PREFIX=$(at conda) CUDA_HOME=$(at conda)
}

bundle_beats_environments() {
    activate_environments
    put app cudart
    link_twice app/app cudart '-Wl,-rpath,$ORIGIN'
    both_load app app/app cudart
    LD_LIBRARY_PATH=:/absent: both_load app app/app cudart
    put plugins cublas cublasLt
    link_twice plugins/plugin cublas '-Wl,--disable-new-dtags,-rpath,$ORIGIN'
    both_load 'plugins plugins' plugins/plugin cublas
}

library_path_and_run_paths() {
    activate_environments
    put app/lib cudart
    put chosen cudart
    link_twice app/new cudart '-Wl,--enable-new-dtags,-rpath,/absent:${ORIGIN}/lib'
    both_load app/lib app/new cudart
    export LD_LIBRARY_PATH=/absent:$PWD/chosen
    both_load chosen app/new cudart
    [ "$PLATFORM" != musl ] || return 0 # it has one kind of run path
    link_twice app/old cudart '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib'
    both_load app/lib app/old cudart
    # A change while the program runs is for its children.
    both_load chosen app/new "LD_LIBRARY_PATH=$PWD/conda/lib" cudart
}

relative_entries() {
    activate_environments
    put lib cudart
    put elsewhere/lib cudart
    link_twice bin/app cudart
    LD_LIBRARY_PATH=./lib both_load lib bin/app cudart
    LD_LIBRARY_PATH=lib both_load lib bin/app cd elsewhere cudart
    put . cudart
    LD_LIBRARY_PATH=. both_load . bin/app cd elsewhere/lib cudart
    [ "$PLATFORM" = musl ] || LD_LIBRARY_PATH=/absent: both_load . bin/app cudart
    link_twice bin/with-run-path cudart -Wl,-rpath,bin/../lib
    both_load lib bin/with-run-path cd elsewhere cudart
    # A parent that changes folder for its child may leave PWD as it was.
    FAKE_ANNOUNCE=1 LD_LIBRARY_PATH=../lib env -C bin "$PWD/bin/app-lazy" cudart >out
    has out "constructed $(pwd -P)/bin/../lib/"
    FAKE_ANNOUNCE=1 LD_LIBRARY_PATH=lib env -C elsewhere ../bin/app-lazy cudart >out
    has out "constructed $(pwd -P)/elsewhere/lib/"
}

# The loader alone would not mix these, but here a linked program gets just that.
needs_from_other_folders() {
    activate_environments
    put app cublas
    put system cublas cublasLt
    link_twice app/app cublas '-Wl,--disable-new-dtags,-rpath,$ORIGIN'
    LD_LIBRARY_PATH=$PWD/system both_load 'app system' app/app cublas
}

# cublas_with_run_path FOLDER: cuBLAS and cuBLASLt as NVIDIA builds them.
cublas_with_run_path() {
    put "$1" cublasLt
    link_library "$1/libcublas.so.77" "$FAKES/fake.o" -Wl,--no-as-needed "$FAKES/libcublasLt.so.77" \
        '-Wl,--enable-new-dtags,-rpath,$ORIGIN'
}

library_path_gives_needs_in_any_order() {
    local wheels=venv/lib/python3.12/site-packages/nvidia/cu77/lib
    cublas_with_run_path whole
    cp -r whole rival
    put patch cublasLt
    link_twice app cublas -Wl,--no-as-needed "$FAKES/libcublasLt.so.77"
    link_program app-lazy "$OBJECTS/caller.o" "$LOADER"
    export LD_LIBRARY_PATH=$PWD/patch:$PWD/whole
    both_load 'patch whole' app cublas cublaslt
    both_load 'patch whole' app cublaslt cublas
    [ "$PLATFORM" = gcc ] || return 0
    local RUNNER=(env LD_PRELOAD=rival/libcublasLt.so.77)
    both_load 'rival whole' app cublas
    RUNNER=()
    # No linked program finds a wheel, but the path still gives what it has.
    mkdir -p $wheels
    cp whole/* $wheels
    export VIRTUAL_ENV=$PWD/venv LD_LIBRARY_PATH=$PWD/patch
    equal "$(constructed app-lazy cublas cublaslt)" "patch $wheels"
    equal "$(constructed app-lazy cublaslt cublas)" "patch $wheels"
    # A cuBLAS that the user chose keeps its own, and so does one that cannot use the path's.
    equal "$(LD_LIBRARY_PATH=$PWD/rival CUDA_DYN_PATH=$PWD/$wheels constructed app-lazy cublas)" "$wheels $wheels"
    link_library patch/libcublasLt.so.77 "$FAKES/fake.o" -Wl,--no-as-needed "$FAKES/libfix.so.77"
    equal "$(constructed app-lazy cublas)" "$wheels $wheels"
}

# What is not of CUDA comes from where the OS loader takes it, and may lean on the library.
private_needs() {
    put beside fix
    mkdir app private
    echo 'int fake_init_count; extern int from_above; int *leaning = &from_above;' >leaning.c
    echo 'int from_above;' >above.c
    link_library private/libhelper.so.1 "$FAKES/fake.o" -Wl,-z,muldefs leaning.c
    link_library app/libcudart.so.77 "$FAKES/fake.o" above.c -Wl,--no-as-needed \
        private/libhelper.so.1 '-Wl,--enable-new-dtags,-rpath,$ORIGIN/../private'
    link_twice app/app cudart '-Wl,-rpath,$ORIGIN'
    cp private/libhelper.so.1 app
    both_load 'app private' app/app cudart
    cp private/libhelper.so.1 beside
    LD_LIBRARY_PATH=$PWD/beside both_load 'app beside' app/app cudart
}

# As with a cuSPARSE beside an older nvJitLink, whose newer functions it seldom calls.
unused_symbol_is_undefined() {
    echo 'int absent(void); int seldom(void) { return absent(); }' >seldom.c
    link_library app/libcudart.so.77 "$FAKES/fake.o" seldom.c -Wl,-z,lazy
    link_twice app/app cudart '-Wl,-rpath,$ORIGIN'
    both_load app app/app cudart
    put home/lib cudart
    CUDA_HOME=$PWD/home both_load app app/app cudart
    link_twice plain cudart
    equal "$(CUDA_DYN_PATH=$PWD/app:$PWD/home/lib constructed plain-lazy cudart)" home/lib
}

# The module that calls first has no run path. The program uses CUDA too, and has one, or not.
run_path_of_the_first_user() {
    activate_environments
    put bundle cudart
    put own cudart
    local way library=$FAKES/libcudart.so.77 new=-Wl,--enable-new-dtags,-rpath
    link_twice plugin cudart "$new,$PWD/own"
    for way in direct lazy; do
        [ $way = direct ] || library=$LOADER
        link_program user-$way "$OBJECTS/host.o" -Wl,--no-as-needed "$library" "$new,$PWD/bundle"
        equal "$(constructed user-$way ./plugin-$way cudart)" bundle
        link_program other "$OBJECTS/host.o" "$new,$PWD/bundle"
        equal "$(constructed other ./plugin-$way cudart)" own
    done
}

# What only the OS loader knows: an auditor's redirection, and a build for this processor.
choices_of_the_os_loader() {
    put chosen cudart
    put plain cudart
    echo '#include <string.h>
unsigned la_version(unsigned version) { return version; }
const char *la_objsearch(const char *name) { return strcmp(name, "libcudart.so.77") ? name : TO; }' >audit.c
    link_library audit.so audit.c "-DTO=\"$PWD/chosen/libcudart.so.77\""
    link_twice app cudart
    local RUNNER=(env "LD_AUDIT=$PWD/audit.so")
    both_load chosen app cudart
    LD_LIBRARY_PATH=$PWD/plain both_load chosen app cudart
    CUDA_DYN_LOG=1 LD_LIBRARY_PATH=$PWD/plain constructed app-lazy cudart
    has out 'chosen/libcudart.so.77: loaded'
    RUNNER=()
    [ "$(uname -m)" = x86_64 ] || return 0
    put plain/glibc-hwcaps/x86-64-v2 cudart
    LD_LIBRARY_PATH=$PWD/plain both_load plain/glibc-hwcaps/x86-64-v2 app cudart
}

options_of_the_os_loader() {
    activate_environments
    put chosen cudart
    link_twice app cudart
    local RUNNER=("$(LC_ALL=C readelf -l app-lazy | sed -n 's/.*interpreter: \(.*\)]/\1/p')"
    --library-path "$PWD/chosen")
    both_load chosen app cudart
}

build_objects() {
    compile "$ROOT/tests/search/caller.c" caller.o
    compile "$ROOT/tests/search/caller.c" plugin.o -DPLUGIN
    compile "$ROOT/tests/search/host.c" host.o
    link_program "host$EXE" host.o
}

# scenes_on PLATFORM SCENE...
scenes_on() {
    on "$1"
    build_loader
    OBJECTS=$CACHE/twice-$1
    once "twice-$1" build_objects
    each "${@:2}"
}

ON_GLIBC=(bundle_beats_environments library_path_and_run_paths needs_from_other_folders private_needs
    unused_symbol_is_undefined library_path_gives_needs_in_any_order run_path_of_the_first_user)

test_gcc() { scenes_on gcc "${ON_GLIBC[@]}" options_of_the_os_loader choices_of_the_os_loader relative_entries; }
test_sanitizers() { scenes_on asan "${ON_GLIBC[@]}"; }
test_aarch64() { scenes_on aarch64 "${ON_GLIBC[@]}"; }
test_musl() { scenes_on musl library_path_and_run_paths relative_entries; }
test_windows() { scenes_on mingw bundle_beats_environments; }

# The programs run in a root folder that holds only them, the C library and a cache of its own.
in_the_cache() {
    local file format
    unshare -r chroot / true || skip "this user cannot change the root folder"
    link_twice root/app cudart
    for file in $(ldd root/app-lazy | grep -o '/[^ ]*'); do cp --parents "$file" root; done
    put root/first cudart
    put root/second cudart
    put root/usr/lib cudart
    put root/home/lib cudart
    mkdir root/etc
    printf '/first\n/second\n' >root/etc/ld.so.conf
    where() { FAKE_ANNOUNCE=1 CUDA_HOME=/home unshare -r chroot root "/app-$1" cudart; }
    for format in new compat; do
        PATH=$PATH:/sbin unshare -r ldconfig -X -c "$format" -r root
        equal "$(where direct)" 'constructed /first/libcudart.so.77'
        equal "$(where lazy)" "$(where direct)"
    done
    # The cache lists a build for newer processors first, which this one is told it cannot run.
    if [ "$(uname -m)" = x86_64 ]; then
        put root/first/glibc-hwcaps/x86-64-v3 cudart
        PATH=$PATH:/sbin unshare -r ldconfig -X -r root
        export GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2
        equal "$(where direct)" 'constructed /first/libcudart.so.77'
        equal "$(where lazy)" "$(where direct)"
    fi
    truncate -s 3000 root/first/libcudart.so.77
    equal "$(where lazy)" 'constructed /second/libcudart.so.77'
    truncate -s 100 root/etc/ld.so.cache
    equal "$(where lazy)" 'constructed /usr/lib/libcudart.so.77'
}

test_cache() {
    need unshare chroot
    scenes_on gcc in_the_cache
}

# real_twice COMPILER LIBRARY...: builds ./direct and ./lazy from real_calls.c, given FLAGS.
real_twice() {
    "$1" "${FLAGS[@]}" "$ROOT/tests/search/real_calls.c" "${@:2}" -o direct
    "$1" "${FLAGS[@]}" "$ROOT/tests/search/real_calls.c" cuda_dyn.c -o lazy
}

test_real_cudnn_for_12_ahead_of_13() {
    local twelve=$TOOLKITS/cudnn-for-12/lib part set
    need_library libcudnn.so.9
    [ -e "$twelve/libcudnn.so.9" ] || skip "cuDNN for CUDA 12 is not installed"
    generate --libs cudnn --only 'cudnn*Create*Descriptor' --only cudnnGetCudartVersion -o .
    FLAGS=(-DCUDNN "${CUDA_FLAGS[@]}")
    real_twice cc "$TOOLKIT_LIB/libcudnn.so.9"
    mkdir reduced-12 reduced-13
    for part in cudnn{,_graph,_engines_runtime_compiled}; do
        ln -s "$twelve/lib$part.so.9" reduced-12
        cp -L "$TOOLKIT_LIB/lib$part.so.9" reduced-13
    done
    for set in "$twelve:$TOOLKIT_LIB" "$PWD/reduced-12:$PWD/reduced-13"; do
        LD_LIBRARY_PATH=${set#*:} ./direct >direct.out 2>/dev/null
        LD_LIBRARY_PATH=$set CUDA_DYN_LOG=1 LD_DEBUG=files ./lazy >lazy.out 2>log
        has lazy.out 'for CUDA 13, graph 0'
        equal "$(cat lazy.out)" "$(cat direct.out)"
        has log "${set%:*}/libcudnn.so.9: built for CUDA 12"
        lacks log "calling init: ${set%:*}"
    done
}

test_real_aarch64_libraries() {
    local lib=$TOOLKITS/aarch64/usr/lib/aarch64-linux-gnu qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    need aarch64-linux-gnu-gcc qemu-aarch64
    [ -e "$lib/libnvrtc.so.12" ] || skip "Debian's libraries for AArch64 are not installed"
    "$CUDA_DYN" generate --toolkit "$(other_toolkit 12.9)" --libs cudart,nvrtc \
        --used-by "$ROOT/tests/search/real_calls.c" -o .
    mapfile -t FLAGS < <(include_flags "$(other_toolkit 12.9)")
    real_twice aarch64-linux-gnu-gcc "$lib"/lib{cudart,nvrtc}.so.12
    "${qemu[@]}" -E "LD_LIBRARY_PATH=$lib" ./direct >direct.out
    has direct.out 'runtime 12040, bits 32, compiled 0'
    # The runtime for x86-64 comes first, and NVRTC cannot find its builtins by itself.
    CUDA_DYN_PATH=$(other_toolkit 12.9)/targets/x86_64-linux/lib:$lib "${qemu[@]}" ./lazy >lazy.out
    equal "$(cat lazy.out)" "$(cat direct.out)"
}

test_real_curand_and_nvvm_are_told_by_their_text() {
    need_library libcurand.so.10
    local twelve
    twelve=$(other_toolkit 12.9)
    [ -d "$twelve" ] || skip "the headers of CUDA 12.9 are not installed"
    mkdir alone
    ln -s "$TOOLKIT_LIB/libcurand.so.10" alone
    CUDA_DYN_PATH=$PWD/alone "$CUDA_DYN" doctor --toolkit "$twelve" >out || true
    has out 'Install cuRAND for CUDA 12'
    lacks out {curand,nvvm}': loaded'
    CUDA_DYN_PATH=$PWD/alone "$CUDA_DYN" doctor --toolkit "$TOOLKIT" >out || true
    has out "$PWD/alone/libcurand.so.10"
    lacks out 'curand: cannot'
}
