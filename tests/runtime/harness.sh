# shellcheck shell=bash
# Builds and runs the runtime's test programs and fake libraries for each platform.
#
# The pairs come from the real headers, renumbered to CUDA 77 and 76. So the built-in descriptions
# are the ones tested, while no library of this machine but the driver has a name that is sought.
HERE=$ROOT/tests/runtime
WARNINGS=(-Wall -Wextra -Werror)
LDFLAGS=()

# renumber TOOLKIT MAJOR: makes the toolkit ./MAJOR.
renumber() {
    local flag
    mkdir -p "$2/include"
    while read -r flag; do
        cp -rsn "$(realpath "${flag#-I}")/." "$2/include"
    done < <(include_flags "$1")
    sed -i -E -e "s/^(#define (CUDA|CUDART)_VERSION +)[0-9]{2}/\1$2/" \
        -e "s/^(#define CUBLAS_VER_MAJOR +)[0-9]+/\1$2/" \
        -e "s/^(#define CUDNN_([A-Z]+_)?MAJOR +)[0-9]+/\177/" \
        "$2"/include/{cuda,cuda_runtime_api,cublas_api,cudnn*}.h
}

# generate_pair OPTION...
generate_pair() {
    local name only=()
    once toolkit renumber "$TOOLKIT" 77
    for name in 'fix_*' cuInit cuDriverGetVersion cuDeviceGetCount cuMemAlloc cuMemAllocAsync \
        cuMemFree cuStreamQuery 'cuGetError*' cudaRuntimeGetVersion cudaMemAdvise cudaMalloc \
        cudaLaunchKernel 'cudaGetError*' cublasGetProperty cublasLtGetVersion cudnnGetVersion \
        cudnnGetLastErrorString nvrtcVersion; do
        only+=(--only "$name")
    done
    "$CUDA_DYN" generate "$HERE/wrapper.h" --toolkit "$CACHE/toolkit/77" -I "$HERE" \
        --describe "$HERE/fix.ini" "${only[@]}" "$@"
}

# on PLATFORM [FLAG...]: chooses the compiler, and the flags for cuda_dyn.c.
on() {
    PLATFORM=$1 LOADER_FLAGS=("${@:2}") RUNNER=() EXE='' SEPARATOR=: SYSTEM=$1
    case $PLATFORM in
    gcc | clang) COMPILER=("$PLATFORM" -O2) SYSTEM=gcc ;;
    asan) COMPILER=(gcc -g1 '-fsanitize=address,undefined' -fno-sanitize-recover=all) SYSTEM=gcc ;;
    tsan) COMPILER=(clang -g1 -fsanitize=thread) SYSTEM=gcc ;;
    gcc-tsan) COMPILER=(gcc -g1 -fsanitize=thread) SYSTEM=gcc ;;
    musl) COMPILER=(musl-gcc -O2) ;;
    aarch64) COMPILER=(aarch64-linux-gnu-gcc -O2) RUNNER=(qemu-aarch64 -L /usr/aarch64-linux-gnu) ;;
    mingw | msvc) COMPILER=(x86_64-w64-mingw32-gcc -O2) EXE=.exe SEPARATOR=';' SYSTEM=mingw RUNNER=(wine) ;;
    esac
    need "${COMPILER[0]}" "${RUNNER[@]:0:1}"
    [ "$PLATFORM" != msvc ] || need clang ld.lld
    [ -z "$EXE" ] || start_wine
    use_pair fakes --standalone
    FAKES=$CACHE/fakes-$SYSTEM
    once "fakes-$SYSTEM" build_fakes
}

# use_pair NAME OPTION...
use_pair() {
    PAIR=$CACHE/pair-$1
    once "pair-$1" generate_pair "${@:2}"
}

# One test at a time uses the prefix, since some write to System32. tests/run stops its server.
start_wine() {
    [ "${WINEPREFIX:-}" != "$CACHE/wine/prefix" ] || return 0
    need wineserver
    export WINEPREFIX=$CACHE/wine/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    unset DISPLAY WAYLAND_DISPLAY WINEPATH
    mkdir -p "$WINEPREFIX"
    exec 8>"$CACHE/wine.turn"
    flock 8
    # That fails if the server still runs. Wine's services must not get a later command's pipes.
    if wineserver -p120 8>&-; then wine cmd /c exit >wine.log 2>&1 8>&-; fi
}

# Where a platform's installations keep libraries.
# shellcheck disable=SC2034
set_layouts() {
    if [ -n "$EXE" ]; then
        WHEELS=Lib/site-packages/nvidia LIB=bin CONDA_LIB=Library/bin LOADER_PATH=WINEPATH
    else
        WHEELS=lib/python3.12/site-packages/nvidia LIB=lib CONDA_LIB=lib LOADER_PATH=LD_LIBRARY_PATH
    fi
}

# file_of LIBRARY [MAJOR]: its file name on this platform.
file_of() {
    local major=${2:-77}
    case $1$EXE in
    cuda) echo libcuda.so.1 ;;
    cuda.exe) echo nvcuda.dll ;;
    nvrtc.exe) echo "nvrtc64_${major}0_0.dll" ;;
    nvrtc-builtins) echo "lib$1.so.$major.2" ;;
    nvrtc-builtins.exe) echo "${1}64_${major}2.dll" ;;
    *.exe) echo "${1}64_$major.dll" ;;
    *) echo "lib$1.so.$major" ;;
    esac
}

CUDNN_PARTS=(cudnn_{graph,ops,cnn,adv,heuristic,engines_precompiled,engines_runtime_compiled})

# link_library FILE INPUT...
link_library() {
    local compiler=${COMPILER[0]} name=("-Wl,-soname,${1##*/}")
    [ "$SYSTEM" != gcc ] || compiler=gcc
    [ -z "$EXE" ] || name=(-s -static-libgcc)
    mkdir -p "$(dirname "$1")"
    "$compiler" "${WARNINGS[@]}" -shared -fPIC "${name[@]}" -o "$@"
}

build_fakes() {
    local name major
    link_library "$(file_of fix)" "$HERE/fix.c"
    link_library fake.o -c "$HERE/fake.c"
    for name in cuda cudart cublasLt cudnn nvrtc nvrtc-builtins "${CUDNN_PARTS[@]}"; do
        link_library "$(file_of "$name")" fake.o
    done
    for name in cudart cublasLt; do
        link_library "$(file_of "$name" 76)" -DMAJOR=76 "$HERE/fake.c"
    done
    for major in 76 77; do
        link_library "$(file_of cublas "$major")" -DLINKED -DMAJOR="$major" "$HERE/fake.c" \
            "./$(file_of cublasLt "$major")"
    done
    link_library "for-76/$(file_of cudnn)" -DMAJOR=76 "$HERE/fake.c"
    link_library "stub/$(file_of cuda)" -DSTUB "$HERE/fake.c"
}

# put FOLDER LIBRARY[:MAJOR]...: installs fakes. "cudnn+" is cuDNN with its parts.
put() {
    local folder=$1 name
    mkdir -p "$folder"
    for name in "${@:2}"; do
        case $name in
        cudnn+) put "$folder" cudnn "${CUDNN_PARTS[@]}" ;;
        *:*) cp "$FAKES/$(file_of "${name%:*}" "${name#*:}")" "$folder" ;;
        *) cp "$FAKES/$(file_of "$name")" "$folder" ;;
        esac
    done
}

# compile SOURCE OBJECT FLAG...
compile() {
    if [ "$PLATFORM" = msvc ]; then
        clang --driver-mode=cl --target=x86_64-pc-windows-msvc /clang:-fgnuc-version=12 /O2 /W4 /WX \
            /GS- /Zl /Gs1000000 -imsvc /usr/x86_64-w64-mingw32/include /FI"$HERE/msvc.h" \
            -I"$PAIR" "${@:3}" /c /Fo"$2" -- "$1"
    else
        "${COMPILER[@]}" "${WARNINGS[@]}" -fPIC -I"$PAIR" "${@:3}" -c "$1" -o "$2"
    fi
}

# link_program FILE INPUT...
link_program() {
    case $PLATFORM in
    msvc) clang --target=x86_64-w64-mingw32 -fuse-ld=lld -o "$@" -xc - <<<'int _fltused;' \
        -L"$(dirname "$("${COMPILER[0]}" -print-libgcc-file-name)")" ;;
    mingw) "${COMPILER[@]}" -o "$@" ;;
    *) "${COMPILER[@]}" -pthread -rdynamic -o "$@" -ldl "${LDFLAGS[@]}" ;;
    esac
}

# Sets LOADER to cuda_dyn.c's object.
build_loader() {
    local name="${PAIR##*/}-$PLATFORM${LOADER_FLAGS[*]}"
    once "$name" compile "$PAIR/cuda_dyn.c" cuda_dyn.o "${LOADER_FLAGS[@]}"
    LOADER=$CACHE/$name/cuda_dyn.o
}

# build NAME...: links those sources with the loader, and sets PROGRAM.
build() {
    local name objects=()
    build_loader
    for name; do
        once "${PAIR##*/}-$PLATFORM-$name" compile "$HERE/$name.c" "$name.o"
        objects+=("$CACHE/${PAIR##*/}-$PLATFORM-$name/$name.o")
    done
    PROGRAM=$PWD/$1$EXE
    link_program "$PROGRAM" "${objects[@]}" "$LOADER"
}

# at PATH...: the absolute paths as the platform spells a list of them.
at() {
    local path list=()
    for path; do
        [[ $path = /* ]] || path=$PWD/$path
        [ -z "$EXE" ] || path=Z:${path//\//\\}
        list+=("$path")
    done
    local IFS=$SEPARATOR
    echo "${list[*]}"
}

# run OPERAND...: runs PROGRAM. `out` gets what it prints, with this folder's paths made relative.
# shellcheck disable=SC2120
run() {
    local status=0 text
    "${RUNNER[@]}" "$PROGRAM" "$@" >out 2>&1 8>&- || status=$?
    text=$(<out)
    [ -z "$EXE" ] || text=${text//$'\r'/} text=${text//\\//} text=${text//Z:/}
    printf '%s\n' "${text//"$PWD/"/}" >out
    [ "$status" = "${EXIT:-0}" ] || fail "$PLATFORM: status $status from $PROGRAM: $(head -c 4000 out)"
}

# probe COMMAND...: see probe.c.
probe() {
    run < <(printf '%s\n' "$@")
}

# loaded FOLDER LIBRARY [MAJOR]: the last probe loaded the library from there.
loaded() {
    grep -qxF "loaded $1/$(file_of "${@:2}")" out || fail "$2 is not from $1: $(head -c 4000 out)"
}

# each FUNCTION...: runs each in a folder of its own, whose name has a space and accents.
each() {
    local scene
    for scene; do
        echo "== $PLATFORM ${LOADER_FLAGS[*]}: $scene"
        mkdir -p "$scene é 日本"
        (
            cd "$scene é 日本" || exit
            "$scene"
        )
        rm -rf "$scene é 日本"
    done
}
