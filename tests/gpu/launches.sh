#!/usr/bin/env bash
# <<<...>>> code on a real GPU, with no CUDA library on the link line.
#   launches.sh generate DIR   needs $CUDA_DYN and $CUDA_HOME; clang and $CUDA_12_HOME add checks
#   launches.sh run DIR        needs $CUDA_HOME with nvcc, compute-sanitizer and the GPU
# CUDA_12_HOME is a CUDA 12 toolkit with nvcc and the runtime. ARCH is the GPU's, such as sm_90.
set -euo pipefail
SOURCES=$(cd "$(dirname "$0")" && pwd)/launches
CUDA_DYN=${CUDA_DYN:-$SOURCES/../../../build/cuda-dyn}
CUDA_HOME=${CUDA_HOME:-/usr/local/cuda}
ARCH=${ARCH:-sm_75} # with PTX, which any newer GPU runs
# shellcheck source=tests/gpu/launches/clang.sh
. "$SOURCES/clang.sh"

# pair FOLDER TOOLKIT OPTION...
pair() {
    "$CUDA_DYN" generate --standalone --libs cudart -o "$1" --toolkit "${@:2}"
}

# compile TOOLKIT FOLDER: gives FOLDER an object, or a set of them, for each program.
compile() {
    local nvcc=("$1/bin/nvcc" -arch="$ARCH" -O2 -Xcompiler -fPIC) name
    mkdir -p "$2"
    for name in features thrust module; do
        "${nvcc[@]}" -c "$SOURCES/$name.cu" -o "$2/$name.o" &
    done
    "${nvcc[@]}" --default-stream per-thread -c "$SOURCES/features.cu" -o "$2/per-thread.o" &
    for name in parent child; do
        "${nvcc[@]}" -rdc=true -c "$SOURCES/$name.cu" -o "$2/$name.o" &
    done
    wait
    "${nvcc[@]}" -dlink "$2"/{parent,child}.o -o "$2/device-link.o"
    cp -L "$1"/targets/*/lib/libcudadevrt.a "$2"
}

generate() {
    pair own "$CUDA_HOME"
    pair subset "$CUDA_HOME" --used-by "$SOURCES/thrust.cu" --prefix subset
    if command -v clang++ >/dev/null; then
        compile_with_clang "$CUDA_HOME" "$SOURCES/for_clang.cu" clang.o
    fi
    if [ -n "${CUDA_12_HOME:-}" ]; then
        pair twelve "$CUDA_12_HOME"
        pair both "$CUDA_HOME" --also-toolkit "$CUDA_12_HOME" 2>/dev/null
        compile "$CUDA_12_HOME" twelve
        cp -L "$CUDA_12_HOME"/targets/*/lib/libcudart.so.12 twelve
    fi
}

# link OBJECTS LOADER OUTPUT: links every program of the folder OBJECTS into the folder OUTPUT.
link() {
    local name cxx=(c++ -O2 -pthread)
    mkdir -p "$3"
    for name in features per-thread thrust; do
        "${cxx[@]}" "$1/$name.o" "$2" -o "$3/$name"
    done
    "${cxx[@]}" "$1"/{parent.o,child.o,device-link.o,libcudadevrt.a} "$2" -o "$3/linked"
    "${cxx[@]}" "$SOURCES/host.cpp" "$1/module.o" "$2" -o "$3/host"
    "${cxx[@]}" -shared "$1/module.o" "$2" -o "$3/first.so"
    cp "$3/first.so" "$3/second.so"
    if readelf -d "$3"/{features,per-thread,thrust,linked,host,first.so} | grep 'NEEDED.*libcu'; then
        exit 1
    fi
}

build() {
    cc -O2 -fPIC -c own/cuda_dyn.c -o assembly.o &
    cc -O2 -fPIC -DCUDA_DYN_PORTABLE -c own/cuda_dyn.c -o portable.o &
    [ ! -d twelve ] || cc -O2 -fPIC -c twelve/cuda_dyn.c -o twelve.o &
    [ ! -d twelve ] || cc -O2 -fPIC -c both/cuda_dyn.c -o both.o &
    compile "$CUDA_HOME" own
    link own assembly.o bin/assembly &
    link own portable.o bin/portable &
    [ ! -d twelve ] || link twelve twelve.o bin/nvcc-12 &
    [ ! -d twelve ] || link own both.o bin/runtime-12 &
    "$CUDA_HOME/bin/nvcc" -arch="$ARCH" -cudart none "$SOURCES/late.cu" assembly.o -o late &
    cc -fPIC -c subset/subset_dyn.c -o subset.o
    c++ own/thrust.o subset.o -o subset-thrust
    c++ -shared own/module.o "$CUDA_HOME"/targets/*/lib/libcudart.so.?? -o direct.so \
        -Wl,-rpath,"$(echo "$CUDA_HOME"/targets/*/lib)"
    "$CUDA_HOME/bin/nvcc" -arch="$ARCH" own/features.o assembly.o -o static
    [ ! -e clang.o ] || c++ clang.o assembly.o -o clang
    wait
}

# passes COMMAND...: runs it in the background, a few at a time.
passes() {
    while [ "$(jobs -rp | wc -l)" -ge "${JOBS:-6}" ]; do wait -n; done
    {
        local said status=0
        said=$(timeout 100 "$@" 2>&1) || status=$?
        if [ "$status" = 0 ] && [[ $said = *passed* ]]; then
            echo "ok $*"
        else
            printf 'FAILED with %s: %s\n%s\n' "$status" "$*" "$(tail -n 8 <<<"$said")"
            touch failed
        fi
    } &
}

# each_feature FOLDER RUNNER...
each_feature() {
    local first sanitized=()
    [[ $* != *sanitizer* ]] || sanitized=(sanitized)
    for first in launch managed race; do
        passes "${@:2}" "$1/features" "$first" "${sanitized[@]}"
    done
    passes "${@:2}" "$1/per-thread" race "${sanitized[@]}"
    passes "${@:2}" "$1/thrust"
    passes "${@:2}" "$1/linked"
    passes "${@:2}" "$1/host" reload "$1/first.so"
    passes "${@:2}" "$1/host" across "$1/first.so" "$1/second.so"
}

run() {
    local sanitizer=("$CUDA_HOME/bin/compute-sanitizer" --error-exitcode 1)
    export MALLOC_PERTURB_=85
    rm -f failed
    build
    each_feature bin/assembly
    each_feature bin/portable
    each_feature bin/assembly "${sanitizer[@]}"
    passes ./subset-thrust
    passes ./late
    passes env CUDA_MODULE_LOADING=EAGER bin/assembly/host reload bin/assembly/first.so
    passes env CUDA_DYN_CUDART_LIBRARY=/absent ./static launch
    passes env LD_PRELOAD="$PWD/direct.so" bin/assembly/host across bin/assembly/first.so ./direct.so
    if [ -e clang.o ]; then
        passes ./clang
        passes "${sanitizer[@]}" ./clang
    else
        echo 'skipped: there was no clang'
    fi
    if [ -d twelve ]; then
        each_feature bin/nvcc-12 env CUDA_DYN_PATH="$PWD/twelve"
        each_feature bin/nvcc-12 env CUDA_DYN_PATH="$PWD/twelve" "${sanitizer[@]}"
        each_feature bin/runtime-12 env CUDA_DYN_CUDART_LIBRARY="$PWD/twelve/libcudart.so.12"
    else
        echo 'skipped: CUDA_12_HOME was not set'
    fi
    wait
    env -u MALLOC_PERTURB_ bin/assembly/host cost ./direct.so bin/{assembly,portable}/first.so
    [ ! -e failed ]
}

# shellcheck source=tests/gpu/generate_or_run.sh
. "$SOURCES/../generate_or_run.sh"
