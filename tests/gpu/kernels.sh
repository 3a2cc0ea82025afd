#!/usr/bin/env bash
# The launchers on a real GPU.
#   kernels.sh generate DIR   needs $CUDA_DYN and nvcc
#   kernels.sh run DIR        needs cc, $CUDA_HOME/include and the GPU
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
CUDA_DYN=${CUDA_DYN:-$ROOT/build/cuda-dyn}
CUDA_HOME=${CUDA_HOME:-/usr/local/cuda}

kernels() {
    "$CUDA_DYN" kernels --toolkit "$CUDA_HOME" "$@"
}

generate() {
    cp -r "$ROOT"/tests/kernels/* "$ROOT"/examples/kernels/{main.c,kernels.cu} \
        "$ROOT/tests/bench/kernels_launch.c" .
    "$CUDA_DYN" generate --toolkit "$CUDA_HOME" --libs cuda -o loader
    kernels kernels.cu --arch all-major -o machine
    kernels kernels.cu --arch compute_75 -o ptx
    kernels types.cu other.cu --name types --arch all-major -o machine -- -w
    kernels kernels.cu --arch compute_75 --debug -o debug
    kernels types.cu other.cu --name types --arch compute_75 --debug -o debug -- -w
    kernels unloadable.cu --name unloadable --arch compute_75 -o bad-ptx
    # This PTX is for one GPU alone, on which this check fails.
    kernels unloadable.cu --name unloadable --arch compute_121a -o too-new
    kernels linked --name linked --arch all-major -o linked-set -- -rdc=true -w
    kernels linked --name linked --arch all-major --debug -o linked-debug -- -rdc=true -w
    local set
    for set in 1 2; do
        kernels numbered.cu -DNUMBER=$set --arch all-major -o numbered-$set
    done
    kernels library --emit lib --name host --arch all-major -o lib -- -rdc=true >/dev/null
}

# build PROGRAM FOLDER SOURCE...
build() {
    local program=$1 folder=$2
    shift 2
    cc -O2 -Wall -Wextra -Werror -pthread -Iloader -I"$folder" -I"$CUDA_HOME/include" "$@" \
        "$folder"/*.c loader/cuda_dyn.c -o "$program"
}

# says CHECK TEXT COMMAND...
says() {
    local check=$1 text=$2 said
    shift 2
    if ! said=$("$@" 2>&1) || [[ $said != *"$text"* ]]; then
        printf 'FAILED: %s: expected "%s" in:\n%s\n' "$check" "$text" "$said"
        exit 1
    fi
    echo "ok $check"
}

run() {
    # The second makes sure that the driver has no use for an image once it is freed.
    export CUDA_CACHE_DISABLE=1 MALLOC_PERTURB_=85
    build from-machine-code machine main.c
    says 'the example, from machine code' 'The GPU matches' \
        env CUDA_DISABLE_PTX_JIT=1 ./from-machine-code
    build from-ptx ptx main.c
    says 'the example, from PTX alone' 'The GPU matches' ./from-ptx
    says 'the example, with the GPU hidden' 'No GPU' env CUDA_VISIBLE_DEVICES= ./from-ptx
    build on-gpu machine on_gpu.c
    ./on-gpu
    build on-gpu-debug debug on_gpu.c
    says 'the same checks from PTX, with --debug' 'made again' ./on-gpu-debug
    says 'the same checks with eager loading' 'made again' env CUDA_MODULE_LOADING=EAGER ./on-gpu
    build on-gpu-linked linked-set on_gpu_linked.c
    ./on-gpu-linked
    build on-gpu-linked-debug linked-debug on_gpu_linked.c
    says 'the same, with --debug' 'a kernel launches' ./on-gpu-linked-debug
    local set
    for set in 1 2; do
        cc -c -Iloader -Inumbered-$set -I"$CUDA_HOME/include" -DUSE=use_$set use_numbered.c -o use-$set.o
        cc -c -Iloader -I"$CUDA_HOME/include" numbered-$set/kernels.c -o set-$set.o
        ar rcs numbered-$set.a use-$set.o set-$set.o
    done
    cc -Iloader -I"$CUDA_HOME/include" two_sets.c numbered-{1,2}.a loader/cuda_dyn.c -o two-sets
    says 'two sets of one name, each with its own kernel' 'got 1 and 2' ./two-sets
    build with-bad-ptx bad-ptx load_failure.c
    says 'the JIT log reaches the handler' 'too much shared' ./with-bad-ptx
    build with-too-new too-new load_failure.c
    says 'a missing architecture is explained' 'to --arch' ./with-too-new
    says 'so is a driver that may not compile PTX' 'to --arch' env CUDA_DISABLE_PTX_JIT=1 ./with-bad-ptx
    if [ -e "$CUDA_HOME/lib64/libcudart_static.a" ]; then
        printf '#include <stdio.h>\nint answer(void);\n%s\n' \
            'int main(void) { return printf("%d", answer()) < 0; }' >answer.c
        cc answer.c -Llib -L"$CUDA_HOME/lib64" -lhost -lcudadevrt -lcudart_static -lstdc++ -o answer
        says 'a static library with relocatable device code' 43 ./answer
    fi
    build launch-cost machine kernels_launch.c
    env -u MALLOC_PERTURB_ ./launch-cost
}

# shellcheck source=tests/gpu/generate_or_run.sh
. "$ROOT/tests/gpu/generate_or_run.sh"
