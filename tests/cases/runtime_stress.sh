# shellcheck shell=bash
# Races, calls at awkward moments, and several modules in one process.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

# race_on ROUNDS PLATFORM [FLAG...]
race_on() {
    on "${@:2}"
    build race
    put lib cuda cudart cublas cublasLt fix
    CUDA_DYN_PATH=$(at lib) TSAN_OPTIONS=atexit_sleep_ms=0 run "$1"
    equal "$(cat out)" ''
}

# TSan lists every module anew at each dlopen and dlclose, which makes a round take 0.2 s.
test_first_calls_race_under_tsan_of_clang() {
    slow
    on tsan -DCUDA_DYN_PORTABLE
    build_loader
    compile "$HERE/race.c" race.o
    compile "$HERE/race_again.c" race_again.o
    link_library race.so race.o "$LOADER"
    PROGRAM=$PWD/race_again
    link_program "$PROGRAM" race_again.o
    put lib cuda cudart cublas cublasLt fix
    export CUDA_DYN_NVRTC_LIBRARY=$PWD/absent # a short failed search
    CUDA_DYN_PATH=$(at lib) run 150 "$PWD/race.so" "$PWD"/lib/lib{cuda.,cudart,cublas.,cublasLt,fix}*
    equal "$(cat out)" ''
}

test_first_calls_race_under_tsan_of_gcc() { race_on 5 gcc-tsan -DCUDA_DYN_PORTABLE; }
test_first_calls_race() { race_on 50 gcc; }
test_first_calls_race_under_asan() { race_on 5 asan; }
test_first_calls_race_on_aarch64() {
    slow
    race_on 5 aarch64
}
test_first_calls_race_on_mingw() { race_on 1 mingw; }
test_first_calls_race_on_msvc_branch() {
    slow
    race_on 1 msvc
}

test_constructor_destructor_and_fork() {
    on gcc
    build moments
    put lib cudart cublas cublasLt cudnn+
    CUDA_DYN_PATH=$(at lib) run 200
    equal "$(cat out)" 'called from the destructor'
}

own_copies() {
    build host
    compile "$HERE/plugin.c" plugin.o
    link_library first/first.dll plugin.o "$LOADER"
    link_library second.dll plugin.o "$LOADER"
    put first/private fix
    run own ./first/first.dll ./second.dll
}

shared_copy() {
    LOADER_FLAGS+=(-DCUDA_DYN_SHARED)
    build_loader
    link_library loader.dll "$LOADER"
    compile "$HERE/plugin.c" plugin.o
    compile "$HERE/host.c" host.o
    link_library first.dll plugin.o ./loader.dll
    link_library second.dll plugin.o ./loader.dll
    PROGRAM=$PWD/host$EXE
    link_program "$PROGRAM" host.o ./loader.dll
    put lib fix
    LD_LIBRARY_PATH=$PWD CUDA_DYN_PATH=$(at lib) run shared ./first.dll ./second.dll
}

modules_on() {
    on "$@"
    each own_copies shared_copy
}

test_modules() {
    modules_on gcc
    modules_on gcc -DCUDA_DYN_PORTABLE
}

test_modules_on_windows() {
    slow
    modules_on mingw
    modules_on mingw -DCUDA_DYN_PORTABLE
}
