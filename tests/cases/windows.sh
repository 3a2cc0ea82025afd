# shellcheck shell=bash
# cuda-dyn.exe under Wine, and archives for MSVC. WINDOWS_LIBRARIES names a prefix with libclang and
# GLib for MinGW.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

MINGW=x86_64-w64-mingw32
MINGW_INCLUDE=/usr/$MINGW/include

build_and_unpack() {
    ZIPOPT=-0 PKG_CONFIG_LIBDIR=$WINDOWS_LIBRARIES/lib/pkgconfig make -sC "$ROOT" -j2 zip BUILD="$PWD/build" \
        CC=$MINGW-gcc AR=$MINGW-ar LLVM_PREFIX="$WINDOWS_LIBRARIES" CFLAGS=-Werror
    unzip -q build/*.zip
    mv cuda-dyn-* "my préfix"
    $MINGW-gcc -Wall -Wextra -Werror "$ROOT/tests/windows/bridge.c" -o bridge.exe
    $MINGW-gcc -shared "$CONSUMERS/driver.c" -o driver.dll
}

# Every test runs the program as it comes out of the zip, with nothing else on PATH.
on_windows() {
    [ -n "${WINDOWS_LIBRARIES:-}" ] || skip "WINDOWS_LIBRARIES names no libclang and GLib for MinGW"
    need $MINGW-gcc wine zip unzip
    once windows build_and_unpack
    UNPACKED="$CACHE/windows/my préfix"
    unset INCLUDE
    start_wine
}

exe() {
    wine "$UNPACKED/bin/cuda-dyn.exe" "$@" 8>&-
}

# dos PATH: the absolute path as Windows spells it.
dos() {
    echo "Z:${1//\//\\}"
}

# tool FILE.exe COMMAND...: makes a program for Windows that runs this command.
tool() {
    mkdir -p "${1%/*}"
    cp "$CACHE/windows/bridge.exe" "$1"
    cp "$ROOT/tests/windows/bridge.sh" "$1.sh"
    printf '%s\n' "$(command -v "$2")" "${@:3}" >"$1.command"
}

# exe_works PROGRAM: it is tests/consumers/app.c, and goes through the loader.
exe_works() {
    equal "$(CUDA_DYN_CUDA_LIBRARY=$(dos "$CACHE/windows/driver.dll") wine "$1" | tr -d '\r')" \
        "status 0, driver 13042"
    equal "$(wine "$1" | tr -d '\r')" "status 303, driver 0"
}

# same_pair OPTION...
same_pair() {
    rm -rf on-windows on-linux
    exe generate -o on-windows "$@" 2>notes || fail "$(cat notes)"
    "$CUDA_DYN" generate -o on-linux "$@" 2>/dev/null
    diff -r on-linux on-windows
}

test_from_cuda_path_to_a_call_of_a_dll() {
    on_windows
    small_toolkit
    "$CUDA_DYN" generate --toolkit "$SMALL_TOOLKIT" --libs cuda -o on-linux
    sed -i 's/$/\r/' "$SMALL_TOOLKIT/include/cuda.h"
    local shouted=${SMALL_TOOLKIT/my toolkit/MY TOOLKIT}
    CUDA_PATH=$(dos "$shouted/") exe generate --libs cuda -o 'gen é\new' --depfile 'gen é\inputs.d'
    diff -r on-linux "gen é/new"
    has "gen é/inputs.d" 'gen\ é/new/cuda_dyn.h gen\ é/new/cuda_dyn.c:' "  Z:${SMALL_TOOLKIT// /\\ }/include/cuda.h"
    lacks "gen é/inputs.d" in-memory $'\r'
    local build=(-I"gen é/new" -I"$SMALL_TOOLKIT/include" "$CONSUMERS/app.c" "gen é/new/cuda_dyn.c")
    $MINGW-gcc "${build[@]}" -o app.exe
    exe_works app.exe
    cc "${build[@]}" -o app
    app_works ./app
}

test_same_bytes_as_on_linux() {
    on_windows
    local fixtures=$ROOT/tests/generator/fixtures
    same_pair --toolkit "$TOOLKIT" --libs all -I "$NVML_INCLUDE"
    same_pair --toolkit "$TOOLKIT" --libs cuda,cudart,cublas --standalone --prefix gpu
    same_pair --toolkit "$TOOLKIT" --toolkit "$(other_toolkit 12.9)" --libs cudart
    same_pair --toolkit "$TOOLKIT" --also-toolkit "$(other_toolkit 12.9)" --libs cudart \
        --used-by "$ROOT/tests/consumers/ways_to_link/runtime.c"
    same_pair --describe "$fixtures/odd.ini" "$fixtures/odd.h" --standalone
    printf 'int Sound(void), sound(void);\n' >noise.h
    describe_library noise
    same_pair --describe noise.ini -I . --only 's*'
    lacks on-windows/cuda_dyn.c Sound
    # As git checks them out there.
    sed -i 's/$/\r/' on-linux/*
    exe generate --describe noise.ini -I . --only 's*' -o on-linux --check
    refuses 'out of date' exe generate --describe noise.ini -I . -o on-linux --check
}

# fake_header FILE TEXT
fake_header() {
    mkdir -p "${1%/*}"
    echo "$2" >"$1"
}

test_finds_toolkits_and_cudnn() {
    on_windows
    refuses 'or CUDA_PATH' exe generate
    local programs="$WINEPREFIX/drive_c/Program Files" version
    for version in 9.2 12.9 12.10; do
        fake_header "$programs/NVIDIA GPU Computing Toolkit/CUDA/v$version/include/cuda.h" '#define CUDA_VERSION 12090'
    done
    for version in v9.2/include/12.9 v9.10/include/{12.9,13.0} v9.20/include/13.2; do
        fake_header "$programs/NVIDIA/CUDNN/$version/cudnn.h" ''
    done
    fake_header "my cudnn/include/cudnn.h" ''
    exe archives --list >installed
    CUDNN_PATH=$(dos "$PWD/my cudnn") exe archives --list >named
    rm -r "$programs/NVIDIA GPU Computing Toolkit" "$programs/NVIDIA"
    has installed 'C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.10/include/cuda.h' \
        'C:/Program Files/NVIDIA/CUDNN/v9.10/include/12.9/cudnn.h'
    has named "Z:$PWD/my cudnn/include/cudnn.h"

    fake_header conda/Library/include/cuda.h ''
    fake_header conda/Library/include/cudnn.h ''
    CONDA_PREFIX=$(dos "$PWD/conda") exe archives --list >found
    has found conda/Library/include/{cuda,cudnn}.h
    fake_header venv/Lib/site-packages/nvidia/cu13/include/cuda.h ''
    fake_header venv/Lib/site-packages/nvidia/cudnn/include/cudnn.h ''
    VIRTUAL_ENV=$(dos "$PWD/venv") exe archives --list >found
    has found nvidia/cu13/include/cuda.h nvidia/cudnn/include/cudnn.h
}

test_headers_that_ask_for_windows_get_its_c_library() {
    on_windows
    mkdir include
    printf '%s\n' '#include <stdlib.h>' 'int scan_open(void);' '#ifdef _WIN32' \
        'errno_t scan_open_wide(const wchar_t *name);' '#endif' 'void *malloc(size_t);' >include/Scan.h
    printf '[library]\nname = scan\nheaders = Scan.h\n[windows]\nfile = scan.dll\n' >scan.ini
    echo '#include <SCAN.H>' >wrapper.h
    local generate=(exe generate wrapper.h --describe scan.ini -I '.\Include')
    refuses "'stdlib.h' file not found. No C library's headers were found" "${generate[@]}"
    has refusal INCLUDE MinGW

    INCLUDE="C:\\absent;$(dos $MINGW_INCLUDE);" "${generate[@]}" -o by-variable
    has by-variable/cuda_dyn.h '#include <Scan.h>'
    $MINGW-gcc -Iinclude -c by-variable/cuda_dyn.c
    $MINGW-nm cuda_dyn.o >symbols
    has symbols 'T scan_open_wide'
    lacks symbols 'T malloc'

    mkdir -p "mingw 64"/{bin,$MINGW}
    touch "mingw 64/bin/gcc.exe"
    ln -s $MINGW_INCLUDE "mingw 64/$MINGW/include"
    WINEPATH=$(dos "$PWD/mingw 64/bin") "${generate[@]}" -o by-path
    diff -r by-variable by-path

    # Microsoft's headers need its dialect.
    fake_header msvc/stdlib.h '#if _MSC_VER
        typedef unsigned __int64 size_t; typedef unsigned short wchar_t; typedef int errno_t;
        __pragma(pack(push, 8)) __declspec(allocator) void *__cdecl malloc(size_t); __pragma(pack(pop))
        #endif'
    INCLUDE=$(dos "$PWD/msvc") "${generate[@]}" -o by-msvc
    has by-msvc/cuda_dyn.c scan_open_wide
}

test_includes_for_one_system_keep_their_condition() {
    on_windows
    small_toolkit
    printf '%s\n' '#if !defined(_WIN32) // POSIX' '#include <dlfcn.h>' '#elif defined _MSC_VER' '#else' \
        '#ifndef NO_IO' '#include <direct.h>' '#endif' '#endif' '#include <cuda.h>' >wrapper.h
    INCLUDE=Z:$MINGW_INCLUDE exe generate wrapper.h --toolkit "$SMALL_TOOLKIT" -o on-windows
    "$CUDA_DYN" generate wrapper.h --toolkit "$SMALL_TOOLKIT" -o on-linux
    local made compiler
    for made in on-windows on-linux; do
        for compiler in cc $MINGW-gcc; do
            "$compiler" -I"$made" -I"$SMALL_TOOLKIT/include" -M "$CONSUMERS/app.c" >"$made.$compiler"
        done
    done
    has "on-windows.$MINGW-gcc" direct.h
    has on-linux.cc dlfcn.h
}

test_standalone_header_that_needs_the_real_windows_h() {
    on_windows
    printf '%s\n' '#ifdef _WIN32' '#include <windows.h>' 'typedef struct { SYSTEMTIME when; } Stamp;' \
        '#else' 'typedef struct { long when; } Stamp;' '#endif' 'int stamp_now(Stamp *stamp);' >stamp.h
    describe_library stamp
    # The whole of MinGW's would take half a minute, if libclang was built without optimisation.
    fake_header sdk/windows.h '#ifndef _WIN32
        #error only for Windows
        #endif
        typedef struct _SYSTEMTIME { unsigned short parts[8]; } SYSTEMTIME;'
    export INCLUDE="Z:$PWD/sdk;Z:$MINGW_INCLUDE"
    exe generate --describe stamp.ini -I . --standalone -o both
    sed -i '/^#ifdef/d; /^#else/,/^#endif/d' stamp.h
    exe generate --describe stamp.ini -I . --standalone -o one 2>notes
    has notes 'serve only Windows'
    rm stamp.h
    local use=(-fsyntax-only -include cuda_dyn.h -xc -)
    $MINGW-gcc -Iboth "${use[@]}" <<<'_Static_assert(sizeof(Stamp) == 16, "");'
    $MINGW-gcc -Ione "${use[@]}" <<<'_Static_assert(sizeof(Stamp) == 16, "");'
    cc -Iboth "${use[@]}" <<<'_Static_assert(sizeof(Stamp) == 8, "");'
    refuses 'does not serve' cc -Ione "${use[@]}" </dev/null
}

test_outputs_are_replaced_safely() {
    on_windows
    echo 'int one(void);' >some.h
    describe_library some
    local generate=(generate --describe some.ini -I . -o gen)
    exe "${generate[@]}"
    cp -r gen before
    echo 'int two(void);' >>some.h
    refuses 'would replace the input' exe "${generate[@]}" --depfile 'gen\..\SOME.INI'
    refuses 'would be written twice' exe "${generate[@]}" --depfile 'GEN\CUDA_DYN.H' --only one
    # The header comes first, and must not change alone.
    printf '%s\r\n' "@\"%1\" ${generate[*]} <gen\\cuda_dyn.c" >hold.bat
    ln -s "$UNPACKED" prefix
    refuses 'another program has it open' wine cmd /c hold.bat 'prefix\bin\cuda-dyn.exe'
    diff -r before gen
    exe "${generate[@]}"
    has gen/cuda_dyn.c two
    equal "$(cd gen && echo *)" "cuda_dyn.c cuda_dyn.h"

    printf 'int %s deep;\n' "$(head -c 200000 /dev/zero | tr '\0' '*')" >some.h
    refuses 'nested too deeply' exe "${generate[@]}"
}

test_diff_doctor_and_run() {
    on_windows
    local old
    old=$(other_toolkit 12.9)
    diff <(exe diff --libs cudart --json "$(dos "$old")" "$(dos "$TOOLKIT")") \
        <("$CUDA_DYN" diff --libs cudart --json "$old" "$TOOLKIT")
    CUDA_PATH=$(dos "$TOOLKIT") CUDA_DYN_CUDA_LIBRARY=$(dos "$CACHE/windows/driver.dll") \
        refuses 'CUDA is not usable' exe doctor
    has refusal "toolkit: CUDA 13" '(from CUDA_PATH)' driver.dll cudart64_13.dll
    refuses 'cuda-dyn archives' exe run -- nmake
}

test_archives_with_mingw_and_check() {
    on_windows
    small_toolkit
    tool "my tools/gcc.exe" $MINGW-gcc
    tool "my tools/ar.exe" $MINGW-ar
    export CUDA_PATH WINEPATH
    CUDA_PATH=$(dos "$SMALL_TOOLKIT") WINEPATH=$(dos "$PWD/my tools")
    exe archives -o 'lazy\lib'
    rm "my tools"/*.calls
    exe archives -o 'lazy\lib'
    [ ! -e "my tools/gcc.exe.calls" ] || fail "the second run compiled"
    local build=("$MINGW-gcc" -Ilazy/lib -I"$SMALL_TOOLKIT/include" "$CONSUMERS/app.c")
    mkdir dist
    "${build[@]}" -Llazy/lib -lcuda -o dist/app.exe
    exe_works dist/app.exe

    exe check '.\DIST' >report
    $MINGW-gcc -shared "$CONSUMERS/driver.c" -o nvcuda.dll
    "${build[@]}" nvcuda.dll -o dist/direct.exe
    refuses nvcuda.dll exe check "$(dos "$PWD/dist")"
    has refusal direct.exe
}

# MinGW's headers and C library stand in for Microsoft's.
CL_FLAGS=(--target=x86_64-pc-windows-msvc /clang:-fgnuc-version=12 /GS- /Gs1000000
    -imsvc "$MINGW_INCLUDE" "/FI$ROOT/tests/runtime/msvc.h")

# link_as_msvc PROGRAM ARGUMENT...: with lld-link, and MinGW's start-up code.
link_as_msvc() {
    local name libraries=()
    for name in crt2.o lib{mingw32,gcc,gcc_eh,mingwex,msvcrt,kernel32}.a; do
        libraries+=("$($MINGW-gcc -print-file-name="$name")")
    done
    $MINGW-gcc -c -xc - -o floats.o <<<'int _fltused;'
    lld-link -lldmingw /entry:mainCRTStartup /subsystem:console /alternatename:__image_base__=__ImageBase \
        "/out:$1" "${@:2}" floats.o "${libraries[@]}"
}

test_archives_with_clang_cl() {
    need clang llvm-lib lld-link
    on_windows
    small_toolkit
    cp "$NVML_INCLUDE/nvml.h" "$SMALL_TOOLKIT/include"
    tool "LLVM 14/clang-cl.exe" clang --driver-mode=cl "${CL_FLAGS[@]}"
    tool "LLVM 14/llvm-lib.exe" llvm-lib
    CC=$(dos "$PWD/LLVM 14/clang-cl.exe") CFLAGS='/Zi /I"C:\my headers"' \
        exe archives --toolkit "$SMALL_TOOLKIT" -o lazy 2>notes
    equal "$(cat notes)" ""
    equal "$(cd lazy && echo *.lib)" "cuda.lib nvcuda.lib nvidia-ml.lib nvml.lib"
    has "LLVM 14/clang-cl.exe.calls" '-Z7 /IC:\my headers'

    # The sources know nothing of the loader, and nvml.h says dllimport.
    local compile=(clang --driver-mode=cl "${CL_FLAGS[@]}" /Zl /w /c -I"$SMALL_TOOLKIT/include")
    sed 's/"cuda_dyn.h"/<cuda.h>/' "$CONSUMERS/app.c" >app.c
    echo '#include <nvml.h>
        int main(void) { return nvmlInit() != NVML_ERROR_LIBRARY_NOT_FOUND; }' >nvml.c
    "${compile[@]}" app.c nvml.c
    mkdir nvidia
    echo 'not the one to be taken' >nvidia/cuda.lib
    link_as_msvc app.exe app.obj /libpath:lazy /libpath:nvidia cuda.lib nvml.lib
    exe_works app.exe
    link_as_msvc nvml.exe nvml.obj /libpath:lazy cuda.lib nvml.lib
    wine nvml.exe
}

# clang-cl takes Microsoft's own flags as well, and refuses those that it does not know.
test_archives_for_cl_from_linux() {
    need clang llvm-lib $MINGW-gcc
    small_toolkit
    mkdir bin
    # cl prints the name of each source, and lib turns the order of the members around.
    printf '#!/bin/bash\necho source.c\nexec clang --driver-mode=cl -Werror=unknown-argument %s "$@"\n' \
        "${CL_FLAGS[*]@Q}" >bin/cl
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/bash' 'for object in "${@:3}"; do set -- "$1" "$2" "$object" "${@:3}"; done' \
        'exec llvm-lib "${@:1:($# + 2) / 2}"' >bin/lib
    chmod +x bin/*
    PATH=$PWD/bin:$PATH CC=cl "$CUDA_DYN" archives --toolkit "$SMALL_TOOLKIT" --only cuInit -o lazy >notes 2>&1
    equal "$(cat notes)" ""
    $MINGW-nm --print-armap lazy/cuda.lib >index
    has index 'cuInit in cuInit.obj' 'cuda_dyn_stub_cuInit in cuda_dyn_stubs_cuda.o'
    "$CUDA_DYN" archives --toolkit "$SMALL_TOOLKIT" --only cuInit -o lazy 2>/dev/null
    equal "$(cd lazy && echo *.{a,lib})" "libcuda.a *.lib"
}

test_kernels() {
    need_nvcc
    on_windows
    tool toolkit/bin/nvcc.exe "$ROOT/tests/windows/nvcc.sh" "$TOOLKIT/bin/nvcc"
    mkdir -p "my kernels/shared é"
    printf '#include <stdint.h>\ntypedef struct { int64_t low; char tag; } Range;\n' >"my kernels/shared é/range.h"
    printf '#include "range.h"\n__global__ void clamp(Range range, float4 *values, size_t n) {}\n' >"my kernels/clamp.cu"
    local options=(kernels --arch compute_90 --depfile inputs.d)
    export CUDA_PATH
    CUDA_PATH=$(dos "$PWD/toolkit")
    exe "${options[@]}" 'my kernels\*.cu' -I "$(dos "$PWD/my kernels/shared é")" -o on-windows
    has inputs.d "Z:$PWD/my\\ kernels/shared\\ é/range.h"
    rm toolkit/bin/*.calls
    exe "${options[@]}" 'my kernels\*.cu' -I "$(dos "$PWD/my kernels/shared é")" -o on-windows
    lacks toolkit/bin/nvcc.exe.calls --keep
    "$CUDA_DYN" "${options[@]}" --toolkit "$TOOLKIT" 'my kernels/*.cu' -I "$PWD/my kernels/shared é" -o on-linux
    diff on-linux/kernels.h on-windows/kernels.h
    generate --libs cuda --standalone -o on-windows
    $MINGW-gcc -Wall -Werror -fsyntax-only on-windows/kernels.c
}

# The text is all cl's here: long has 32 bits, and attributes are spelled otherwise.
test_kernels_in_the_dialect_of_msvc() {
    need_nvcc
    on_windows
    echo 'struct __align__(16) Box { int count; char tag; }; __global__ void fill(Box box, size_t n) {}' >fill.cu
    local sdk='Microsoft Visual Studio/include'
    fake_header "$sdk/vcruntime.h" ''
    printf '%s\r\n' "#line 1 \"Z:$PWD/$sdk/vcruntime.h\"" '__pragma(pack(push, 8))' \
        'typedef unsigned __int64 size_t;' '__pragma(pack(pop))' \
        "#line 1 \"Z:$TOOLKIT/include/cuda_runtime.h\"" '#line 1 "FILL.CU"' \
        'struct __declspec(align(16)) Box { long count; char tag; };' \
        '__declspec(__global__) void fill(Box box, size_t n) {}' >text
    # shellcheck disable=SC2016
    tool toolkit/bin/nvcc.exe bash -c '"$@" && for word; do [[ $word != --keep-dir=* ]] || tee "${word#*=}"/*.ii <text >/dev/null; done' \
        - "$TOOLKIT/bin/nvcc"
    INCLUDE=Z:$MINGW_INCLUDE exe kernels --toolkit toolkit --arch compute_90 fill.cu --depfile inputs.d
    has kernels.h 'fill_launch(' 'int32_t count;' 'size_t n'
    has inputs.d ' fill.cu'
}

# No CMake for Windows is at hand. This machine's runs the program, and sees its paths without Z:.
test_cmake_package_with_the_program() {
    need cmake ninja
    on_windows
    small_toolkit
    cat >program <<END
#!/bin/bash
set -o pipefail
wine "$UNPACKED/bin/cuda-dyn.exe" "\$@" 2>&1 | sed 's|Z:/|/|g' || exit
find . -name inputs.d -exec sed -i 's|Z:/|/|' {} +
END
    chmod +x program
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(app C)
find_package(cuda-dyn REQUIRED)
cuda_dyn_add_library(cuda LIBS cuda ONLY cuDriverGetVersion)
add_executable(app "$CONSUMERS/app.c")
target_link_libraries(app PRIVATE cuda)
END
    CUDA_PATH=$(dos "$SMALL_TOOLKIT") cmake -B build -G Ninja -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_C_COMPILER=$MINGW-gcc -DCMAKE_PREFIX_PATH="$UNPACKED" -DCUDA_DYN_EXECUTABLE="$PWD/program"
    cmake --build build
    exe_works build/app.exe
    ninja -C build | grep 'no work to do'
    touch "$SMALL_TOOLKIT/include/cuda.h"
    ninja -C build -n | grep Generating
}

# Clang's own command line on the ABI of MSVC, where CMake's MSVC is false.
test_cmake_with_clang_for_msvc() {
    need cmake ninja clang lld-link llvm-rc $MINGW-gcc
    installed
    small_toolkit
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(app C)
find_package(cuda-dyn REQUIRED)
add_compile_options(-w -fgnuc-version=12 -isystem $MINGW_INCLUDE -include "$ROOT/tests/runtime/msvc.h")
cuda_dyn_add_library(cuda LIBS cuda TOOLKIT "$SMALL_TOOLKIT" ONLY cuDriverGetVersion)
add_executable(app "$CONSUMERS/app.c")
target_link_libraries(app PRIVATE cuda)
# There is no C library to link, so its names stay undefined.
set(CMAKE_C_STANDARD_LIBRARIES "")
target_link_options(app PRIVATE LINKER:/nodefaultlib,/entry:main,/force:unresolved,/errorlimit:0)
END
    cmake -B build -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=clang -DCMAKE_RC_COMPILER=llvm-rc \
        -DCMAKE_C_COMPILER_TARGET=x86_64-pc-windows-msvc -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY
    cmake --build build >log
    has log 'undefined symbol: free'
    lacks log 'undefined symbol: cu' 'unknown argument'
}
