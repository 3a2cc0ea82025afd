# shellcheck shell=bash
# Whole projects that switch with no edit: by `run`, the archives, `link` or cuda-dyn-replace.cmake.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

need_full_toolkit() {
    need_nvcc
    need_library libcudart.so libcublas.so
}

# without_cuda COMMAND...
without_cuda() {
    CUDA_DYN_CUDART_LIBRARY=/absent CUDA_DYN_CUBLAS_LIBRARY=/absent without_driver "$@"
}

link_directly() {
    make -s -f "$CONSUMERS/unedited/Makefile" VPATH="$CONSUMERS/unedited" CUDA_HOME="$TOOLKIT" app
    LD_LIBRARY_PATH=$TOOLKIT_LIB ./app >output
}

# has_switched PROGRAM LIBRARY...: it is tests/consumers/unedited, and direct linking is the oracle.
has_switched() {
    once direct link_directly
    needs_no_cuda "$@"
    equal "$(LD_LIBRARY_PATH=$TOOLKIT_LIB "$1")" "$(cat "$CACHE/direct/output")"
    equal "$(without_cuda "$1")" "kernel: cudaErrorInsufficientDriver, 0; cuBLAS 0"
}

# lazy_link: sets LAZY_LINK to a path of the archives that has no space, as CC and nvcc need.
lazy_link() {
    all_archives
    LAZY_LINK=$PWD/lazy
    ln -s "$LAZY" "$LAZY_LINK"
}

test_make() {
    need_full_toolkit
    lazy_link
    cp -r "$CONSUMERS/unedited" .
    "$CUDA_DYN" run -- make -j2 -C unedited CUDA_HOME="$TOOLKIT"
    has_switched unedited/app
    has_switched unedited/app_by_nvcc
    rm unedited/app{,_by_nvcc}
    NVCC_PREPEND_FLAGS=-L$LAZY_LINK make -C unedited CUDA_HOME="$TOOLKIT" CC="gcc -L$LAZY_LINK"
    has_switched unedited/app
    has_switched unedited/app_by_nvcc
}

test_autotools() {
    slow
    need autoreconf automake libtoolize
    need_full_toolkit
    cp -r "$CONSUMERS/unedited" .
    (cd unedited && autoreconf -i && "$CUDA_DYN" run -- ./configure CUDA_HOME="$TOOLKIT" && "$CUDA_DYN" run -- make)
    has_switched unedited/app
}

test_cmake() {
    need cmake ninja
    need_full_toolkit
    installed
    PATH=${PATH#*:} cmake -Werror=dev -G Ninja -S "$CONSUMERS/unedited" -B "out dir" \
        -DCMAKE_CUDA_COMPILER="$TOOLKIT/bin/nvcc" -DCUDAToolkit_ROOT="$TOOLKIT" \
        -DCMAKE_PROJECT_INCLUDE="$PREFIX/share/cmake/cuda-dyn/cuda-dyn-replace.cmake" >log
    lacks log "no cuda_dyn.h"
    cmake --build "out dir"
    has_switched "out dir/app" "out dir/kernels/libanswer.so"
    cmake "out dir"
    cmake --build "out dir" >log
    has log "no work to do"
}

test_cmake_ways_to_link() {
    need cmake
    need_full_toolkit
    installed
    cmake -Werror=dev -S "$CONSUMERS/ways_to_link" -B out -DCUDAToolkit_ROOT="$TOOLKIT" \
        -DCMAKE_C_FLAGS="-L$TOOLKIT_LIB" -DCMAKE_INSTALL_PREFIX=installed \
        -DREPLACE="$PREFIX/share/cmake/cuda-dyn/cuda-dyn-replace.cmake" >log
    has log "Looking for cudaMalloc - found"
    has out/runtime_file /libcudart.so
    cmake --build out --target install
    local program
    for program in out/by_{target,name,path,deferred_call} out/own_import/by_own_import out/in_flags/by_flags; do
        needs_no_cuda "$program"
        equal "$(without_cuda "$program")" "status 35, runtime 0"
        equal "$(CUDA_DYN_PATH=$TOOLKIT_LIB "$program")" "status 0, runtime 13"
    done
    equal "$(with_driver cc out/out_of_order)" "plugin: driver 13042"
    app_works out/with_c_api
    equal "$(without_cuda out/with_static_runtime)" "status 0, runtime 13"
    local file
    for file in {installed/share,out}/exported.cmake; do
        has "$file" CUDA::cuda_driver /libcudart.so
        lacks "$file" cuda-dyn-archives -lcudart
    done
}

test_cmake_with_a_linker_that_is_named_by_its_path() {
    need cmake clang ld.gold
    need_library libcudart.so
    installed
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(app C)' \
        "add_executable(app \"$CONSUMERS/ways_to_link/runtime.c\")" \
        "target_link_libraries(app \"$TOOLKIT_LIB/libcudart.so\")" >CMakeLists.txt
    CC=clang CFLAGS="${CUDA_FLAGS[*]}" LDFLAGS="--ld-path=$(command -v ld.gold)" cmake -B out \
        -DCMAKE_PROJECT_INCLUDE="$PREFIX/share/cmake/cuda-dyn/cuda-dyn-replace.cmake"
    cmake --build out
    needs_no_cuda out/app
    has out/app .note.gnu.gold-version
}

test_link_reaches_each_spelling() {
    need clang
    need_library libcudart.so
    all_archives
    local compiler=("$CUDA_DYN" link "$LAZY" -- clang -Werror "-L$TOOLKIT_LIB") spelling
    "$CUDA_DYN" link "$LAZY" -- clang -Werror "${CUDA_FLAGS[@]}" -c "$CONSUMERS/ways_to_link/runtime.c"
    echo "\"$TOOLKIT_LIB/libcudart.so\"" >words
    for spelling in {-l,"-l "}{cudart,:libcudart.so.13} {,-Wl\,,"-Xlinker "}{"$TOOLKIT_LIB/libcudart.so",@words} \
        "-Wl,--whole-archive -lcudart -lcublas -Wl,--no-whole-archive" \
        -Wl,--push-state,--whole-archive,-lcudart,-lcublas,--pop-state; do
        # shellcheck disable=SC2086
        "${compiler[@]}" $spelling runtime.o -o app
        needs_no_cuda app
        equal "$(without_cuda ./app)" "status 35, runtime 0"
    done
    echo 'int f(void);' | tee header.h >header.inc
    for spelling in header.h "-x c-header header.inc" "--analyze -xc header.inc"; do
        # shellcheck disable=SC2086
        "$CUDA_DYN" link "$LAZY" -- clang -Werror $spelling -o compiled
    done
    "${compiler[@]}" -shared -xc /dev/null -o "$PWD/libcudart.so"
    test -s libcudart.so
    refuses "is not a folder" "$CUDA_DYN" link absent -- clang
    refuses "cannot run absent" "$CUDA_DYN" link "$LAZY" -- absent
}

# A machine with headers alone has no file for -lcuda, nor does any of NVIDIA's have the C API.
test_link_serves_what_no_installed_file_does() {
    need x86_64-w64-mingw32-gcc
    small_toolkit
    local include=("-I$SMALL_TOOLKIT/include" -Ilazy)
    "$CUDA_DYN" archives --toolkit "$SMALL_TOOLKIT" -o lazy
    "$CUDA_DYN" link lazy -- cc "${include[@]}" -Wl,--whole-archive -lcuda -Wl,--no-whole-archive "$CONSUMERS/app.c" -o app
    app_works ./app
    CC=x86_64-w64-mingw32-gcc "$CUDA_DYN" archives --toolkit "$SMALL_TOOLKIT" --libs cuda -o lazy
    "$CUDA_DYN" link lazy -- x86_64-w64-mingw32-gcc "${include[@]}" -lcuda "$CONSUMERS/app.c" -o app.exe
    "$CUDA_DYN" check app.exe
}

test_link_compares_versions_and_spares_unlisted_files() {
    need_library libcudart.so
    all_archives
    cc "${CUDA_FLAGS[@]}" -c "$CONSUMERS/ways_to_link/runtime.c"
    refuses "for another major version" "$CUDA_DYN" link "$LAZY" -- cc runtime.o "$(other_toolkit 12.9)"/targets/*/lib/libcudart.so.12
    printf '/absent\r\n' >files
    "$CUDA_DYN" link --files files "$LAZY" -- cc runtime.o "$TOOLKIT_LIB/libcudart.so" 2>said
    has said "kept libcudart.so.13"
    echo "$TOOLKIT_LIB/libcudart.so.13" >>files
    "$CUDA_DYN" link --files files "$LAZY" -- cc runtime.o "$TOOLKIT_LIB/libcudart.so"
    needs_no_cuda a.out
}

test_link_takes_a_response_file_longer_than_any_command() {
    need clang
    need_library libcudart.so
    all_archives
    cc "${CUDA_FLAGS[@]}" -c "$CONSUMERS/ways_to_link/runtime.c" -o "it's here.o"
    seq -f "-DPADDING_%0999g" $(($(getconf ARG_MAX) / 1000 + 1)) >words
    echo "\"it's here.o\" \"$TOOLKIT_LIB/libcudart.so\"" >>words
    "$CUDA_DYN" link "$LAZY" -- env clang @words -o app
    needs_no_cuda app
    equal "$(without_cuda ./app)" "status 35, runtime 0"
}

test_link_reaches_the_spellings_of_nvcc() {
    need_nvcc
    need_library libcudart.so
    lazy_link
    local library=$TOOLKIT_LIB/libcudart.so spelling
    cc "${CUDA_FLAGS[@]}" -c "$CONSUMERS/ways_to_link/runtime.c"
    echo "$library" >words
    for spelling in {-Xlinker,--linker-options}{=," -rpath,/lib,"}"$library" --options-file{=," "}words; do
        # shellcheck disable=SC2086
        "$CUDA_DYN" link "$LAZY_LINK" -- "$TOOLKIT/bin/nvcc" -cudart none runtime.o $spelling -o app
        needs_no_cuda app
        equal "$(without_cuda ./app)" "status 35, runtime 0"
    done
}

# Meson names each library by its path.
test_meson() {
    need meson ninja
    need_full_toolkit
    lazy_link
    ln -s "$CUDA_DYN" cuda-dyn
    CUDA_PATH=$TOOLKIT CC="$PWD/cuda-dyn link $LAZY_LINK -- gcc" meson setup "$CONSUMERS/ways_to_link" out
    ninja -C out
    needs_no_cuda out/by_dependency
    equal "$(without_cuda out/by_dependency)" "status 35, runtime 0"
}

# Only the extension's run path leads to the wheel of CUDA beside it.
test_python_extension_in_a_wheel_layout() {
    local python=/usr/bin/python3 wheel=site-packages/nvidia/cu13/lib
    need $python
    need_library libcudart.so.13
    cp -r "$CONSUMERS/python" .
    (cd python && CPPFLAGS="${CUDA_FLAGS[*]}" TOOLKIT=$TOOLKIT "$CUDA_DYN" run -- $python setup.py build_ext -b ../site-packages)
    needs_no_cuda site-packages/gpu_tools/*.so
    export PYTHONPATH=$PWD/site-packages
    local script='from gpu_tools import _runtime; print(_runtime.version(), open("/proc/self/maps").read())'
    refuses "OSError: cudaErrorInsufficientDriver" without_cuda $python -c "$script"
    mkdir -p $wheel
    cp "$TOOLKIT_LIB/libcudart.so.13" $wheel
    $python -c "$script" >output
    has output 13000 "$PWD/$wheel/libcudart.so.13"
}
