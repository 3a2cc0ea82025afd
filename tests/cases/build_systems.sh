# shellcheck shell=bash
# Users' projects: tests/consumers, built against an installed cuda-dyn in folders with spaces.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

copy_consumers() {
    cp -r "$ROOT/tests/consumers" "my projects"
    small_toolkit
}

# configure PROJECT OPTION...
configure() {
    need cmake ninja
    cmake -Werror=dev -S "my projects/$1" -B "out dir" -DCUDA_DYN_TOOLKIT="$SMALL_TOOLKIT" "${@:2}"
}

build() {
    cmake --build "out dir"
}

# Makes a file newer than all that is built, however coarse the file system's clock.
touch_later() {
    touch .now
    until [ "$1" -nt .now ]; do touch "$1"; done
}

add_driver_function() {
    echo 'CUresult cuBrandNew(void);' >>"$SMALL_TOOLKIT/include/cuda.h"
    touch_later "$SMALL_TOOLKIT/include/cuda.h"
}

# follows_inputs PROGRAM FILE_WITH_STUBS GENERATING_TEXT BUILD_COMMAND...
follows_inputs() {
    local program=$1 stubs=$2 generating=$3
    shift 3
    "$@" >log
    has log "$generating"
    app_works "$program"
    "$@" >log
    lacks log "$generating" .o

    add_driver_function
    "$@" >log
    nm "$stubs" >symbols
    has symbols cuBrandNew
    "$@" >log
    lacks log "$generating" .o
}

cmake_follows_inputs() {
    installed
    copy_consumers
    configure cmake "$@"
    follows_inputs "out dir/app" "out dir/libconsumer-cuda.a" "Generating cuda_dyn.h" build

    # The output stays the same: the generator runs once, and not again.
    touch_later "$SMALL_TOOLKIT/include/cuda.h"
    build >log
    has log "Generating cuda_dyn.h"
    configure cmake "$@"
    build >log
    lacks log Generating Building
}

test_cmake_with_make_in_c() {
    cmake_follows_inputs -G "Unix Makefiles"
}

test_cmake_with_ninja_in_cxx() {
    slow
    need c++
    cmake_follows_inputs -G Ninja -DLANGUAGE=CXX
}

test_cmake_gives_a_program_only_the_stubs_that_it_calls() {
    installed
    copy_consumers
    cat >>"my projects/cmake/CMakeLists.txt" <<'END'
add_library(late STATIC ../plugin.c)
target_include_directories(late PRIVATE "$<TARGET_PROPERTY:cuda,INTERFACE_INCLUDE_DIRECTORIES>")
add_dependencies(late cuda)
add_executable(host ../plugin_host.c)
target_link_libraries(host PRIVATE cuda late)
target_compile_options(cuda_objects PRIVATE -fcf-protection "-DUNUSED='a b'")
END
    configure cmake -G Ninja -DCMAKE_BUILD_TYPE=Release
    build
    equal "$(with_driver cc "out dir/host")" "plugin: driver 13042"
    lacks "out dir/host" cuLaunchKernel cuda_dyn_add_folder
    objdump --disassemble=cuDriverGetVersion "out dir/host" >code
    has code endbr64
}

test_cmake_binds_the_symbol_version_that_a_header_picks() {
    need cmake ninja
    installed
    describe_library own
    echo 'int own_one(void); __asm__(".symver own_one, own_one@OLD");' >own.h
    echo 'OLD {}; NEW {};' >own.map
    cc -shared -fPIC -Wl,--version-script=own.map -xc - -o libown.so <<<'int old(void) { return 0; } int new(void) { return 1; }
        __asm__(".symver old, own_one@OLD\n.symver new, own_one@@NEW");'
    printf '#include "own.h"\nint main(void) { return own_one() + 7; }\n' >app.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(own C)' 'find_package(cuda-dyn REQUIRED)' \
        'cuda_dyn_add_library(own DESCRIBE own.ini INCLUDE_DIRS . PREFIX own)' 'add_executable(app app.c)' \
        'target_link_libraries(app own)' >CMakeLists.txt
    cmake -G Ninja -B out
    cmake --build out
    equal "$(LD_LIBRARY_PATH=$PWD out/app 2>&1 || echo $?)" 7
}

test_cmake_refuses_two_loaders_with_one_prefix() {
    installed
    copy_consumers
    printf '%s\n' "cuda_dyn_add_library(other LIBS nvrtc TOOLKIT \"$TOOLKIT\")" 'target_link_libraries(app PRIVATE other)' \
        >>"my projects/cmake/CMakeLists.txt"
    configure cmake -G Ninja
    refuses two_different_loaders_named_cuda_dyn build
}

test_cmake_options_and_kinds_of_library() {
    installed
    copy_consumers
    configure cmake_options -G "Unix Makefiles"
    build
    equal "$(with_driver cc "out dir/host_STATIC")" "plugin: driver 13042"
    equal "$(with_driver cc "out dir/host_SHARED")" "plugin: driver 13042"
    lacks "out dir/cuda.cuda_dyn/cuda_dyn.c" cuMemFree

    with_driver cc "out dir/app" >output 2>trace
    has output "driver 13042"
    has trace cuDriverGetVersion
    nm -D --defined-only "out dir/libtraced.so" >exports
    has exports cuDriverGetVersion cuDestroyExternalMemory
    lacks exports cuDeviceGet cuMemAlloc
    lacks "out dir/CMakeFiles/app.dir/flags.make" "my toolkit"

    touch_later "my projects/cmake_options/wrapper.h"
    build >log
    has log "cuda_dyn.c for cuda"
    lacks log "for traced" Building
    build >log
    lacks log Generating
}

test_cmake_finds_the_toolkit_and_keeps_it() {
    need cmake ninja
    installed
    copy_consumers
    CUDA_HOME=$SMALL_TOOLKIT cmake -G Ninja -S "my projects/cmake" -B "out dir"
    cmake "out dir"
    add_driver_function
    build
    has "out dir/cuda.cuda_dyn/cuda_dyn.c" cuBrandNew
}

test_cmake_explains_mistakes() {
    need cmake ninja
    installed
    copy_consumers
    local project="my projects/cmake/CMakeLists.txt"
    sed -i 's/LIBS cuda/LIBS cuda cublas/' "$project"
    refuses "cannot find cublas_v2.h" configure cmake -G Ninja
    sed -i 's/LIBS/LIB/' "$project"
    refuses "is not a keyword" configure cmake
    sed -i 's/cuda_dyn_add_library.*/cuda_dyn_add_kernels(k SOURCES k.cu)/' "$project"
    refuses "as LOADER" configure cmake
    sed -i 's/cuda-dyn 0.1/cuda-dyn 99/' "$project"
    refuses 'requested version "99"' configure cmake
}

test_cmake_kernels() {
    need_nvcc
    installed
    copy_consumers
    configure cmake_kernels -G Ninja -DCUDA_DYN_TOOLKIT="$TOOLKIT"
    build
    equal "$(without_driver "out dir/app" 2>errors)" "status 303"
    has errors scale_launch
    build >log
    has log "no work to do"

    sed -i 's/int count/unsigned count/' "my projects/cmake_kernels/scale.cu"
    touch_later "my projects/cmake_kernels/scale.cu"
    build >log
    has log "Generating scale.h"
    lacks log "Generating cuda_dyn.h"
    has "out dir/scale.cuda_dyn/scale.h" "unsigned int count"

    sed -i 's/LIBS cuda/& USED_BY launch.c/' "my projects/cmake_kernels/CMakeLists.txt"
    rm -r "out dir"
    configure cmake_kernels -G Ninja -DCUDA_DYN_TOOLKIT="$TOOLKIT"
    build
    equal "$(without_driver "out dir/app" 2>errors)" "status 303"
    lacks "out dir/cuda.cuda_dyn/cuda_dyn.c" cuGraphCreate
    build >log
    has log "no work to do"
}

test_cmake_for_windows() {
    slow
    need x86_64-w64-mingw32-gcc x86_64-w64-mingw32-objdump
    installed
    copy_consumers
    configure cmake -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc \
        -DCUDA_DYN_TOOLKIT="$(other_toolkit 12.9)" # whose headers are in two folders
    build
    x86_64-w64-mingw32-objdump -p "out dir/app.exe" >imports
    has imports LoadLibraryExW
    lacks imports nvcuda pthread
}

# CC names the target's compiler, which must not build the generator.
test_cmake_fetches_from_git_for_aarch64() {
    slow
    need git aarch64-linux-gnu-gcc qemu-aarch64
    copy_consumers
    make_repository origin
    CC=aarch64-linux-gnu-gcc configure cmake -G Ninja -DCUDA_DYN_URL="file://$PWD/origin" \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCUDA_DYN_MAKE_ARGUMENTS=CFLAGS=-O0
    rm -rf origin
    build
    equal "$(with_driver aarch64-linux-gnu-gcc qemu-aarch64 -L /usr/aarch64-linux-gnu "out dir/app")" \
        "status 0, driver 13042"
}

test_make() {
    installed
    copy_consumers
    follows_inputs "my projects/make/app"{,} "cuda-dyn generate" \
        make --no-print-directory -C "my projects/make" CUDA_HOME="$SMALL_TOOLKIT"
    touch_later "my projects/make/Makefile"
    make -C "my projects/make" CUDA_HOME="$SMALL_TOOLKIT"
    make --question -C "my projects/make" CUDA_HOME="$SMALL_TOOLKIT"
}

test_meson() {
    need meson ninja
    installed
    copy_consumers
    meson setup "out dir" "my projects/meson" -Dtoolkit="$SMALL_TOOLKIT"
    follows_inputs "out dir/app"{,} "Generating cuda_dyn" ninja -C "out dir"
}

test_recipes_in_the_manual_are_the_tested_ones() {
    local kind
    for kind in make meson; do
        sed -n "/^\`\`\`$kind\$/,/^\`\`\`\$/{/^\`/!p}" "$ROOT/docs/pair.md" >recipe
        has recipe generate
        equal "$(cat "$ROOT/tests/consumers/$kind"/* | grep -vxFf - recipe)" ""
    done
}

# install_library NAME TOOLKIT PREFIX
install_library() {
    cmake -Werror=dev -G Ninja -S "$CONSUMERS/installed/library" -B "$3.$1" -DNAME="$1" \
        -DCUDA_DYN_TOOLKIT="$2" -DCMAKE_INSTALL_PREFIX="$3" -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    cmake --build "$3.$1" --target install
    rm -r "$3.$1"
}

# build_user FOLDER OPTION...: with no cuda-dyn in sight.
build_user() {
    PATH=${PATH#*:} cmake -G Ninja -S "$CONSUMERS/installed/user" -B "$@"
    cmake --build "$1"
}

test_cmake_installs_a_static_library_with_its_loader() {
    need cmake ninja
    need_library libcudart.so.13
    installed
    install_library first "$TOOLKIT" new
    install_library second "$TOOLKIT" new
    install_library second "$(other_toolkit 12.9)" old
    mv new moved
    equal "$(cd moved/lib && echo *.a)" "libfirst-cuda.a libfirst.a libsecond-cuda.a libsecond.a"

    has moved/include/cuda_dyn.h cudaMalloc_checked

    build_user same -DCMAKE_PREFIX_PATH="$PWD/moved"
    needs_no_cuda same/app
    equal "$(CUDA_DYN_PATH=$TOOLKIT_LIB same/app)" "13 13"
    equal "$(CUDA_DYN_CUDART_LIBRARY=/absent same/app)" "0 0"

    if build_user mixed -DCMAKE_PREFIX_PATH="$PWD/old;$PWD/moved" >log; then
        fail "two loaders of different versions were linked"
    fi
    has log two_different_loaders_of_cudart

    [ -e "$TOOLKIT_LIB/libcudart_static.a" ] || return 0
    build_user same -DMORE="$TOOLKIT_LIB/libcudart_static.a;rt;-fuse-ld=gold"
    equal "$(CUDA_DYN_CUDART_LIBRARY=/absent same/app)" "13 13"
}

test_cmake_keeps_the_static_runtime() {
    need cmake ninja
    need_nvcc
    need_library libcudart_static.a
    installed
    cmake -G Ninja -S "$CONSUMERS/static_runtime" -B out -DCUDAToolkit_ROOT="$TOOLKIT" \
        -DCMAKE_CUDA_COMPILER="$TOOLKIT/bin/nvcc"
    cmake --build out
    export CUDA_DYN_CUDART_LIBRARY=/absent
    local program
    for program in loader_first runtime_first language_default; do
        equal "$(out/$program)" "status 0, runtime 13"
    done
    equal "$(out/language_none)" "status 35, runtime 0"
}
