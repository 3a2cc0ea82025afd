# shellcheck shell=bash
# The checks of tests/gpu/run. Each starts in an empty folder, under `set -e`, and prints the value
# that it measured. DIR holds the pairs, and DIR/bin what tests/gpu/programs.sh built.
# shellcheck source=tests/real/at_exit.sh
. "$ROOT/tests/real/at_exit.sh"

# The pair lacks a library whose headers were not installed.
need_in_pair() {
    [[ " ${LIBRARIES[*]} " != *" $1 "* ]] ||
        grep -q "^#define CUDA_DYN_${1^^} " "$DIR/default/cuda_dyn.h" ||
        skip "the headers of $1 are not installed"
}

# job VARIANT NAME
job() {
    need_in_pair "$2"
    timeout -s KILL 60 "$DIR/bin/$1/jobs" "$2"
}

# gemm_example VARIANT: it succeeds on the CPU too.
gemm_example() {
    "$DIR/bin/$1/gemm" | tee out
    grep -q '^GPU: ' out
}

# loads_without_init VARIANT
loads_without_init() {
    job "$1" no_init | tee out
    grep -q "^$(grep -c '^#define CUDA_DYN_[A-Z]* [0-9]*$' "$DIR/default/cuda_dyn.h") libraries" out
}

# cuDNN's and NCCL's headers may lie on the compiler's own path, where no flag is needed.
no_vendor_header() {
    cat "$DIR"/bin/standalone/*.d | tr ' ' '\n' | grep '\.h$' | sort -u >headers
    grep -q '/standalone/cuda_dyn.h$' headers
    if grep -v '/cuda_dyn.h$' headers | grep -E '/(cu|nccl|nv)[^/]*$'; then return 1; fi
    echo "$(wc -l <headers) headers read, none of NVIDIA's"
}

# from_wheels JOB: the OS loader can find the driver and nothing of the toolkit.
from_wheels() {
    [ -n "${WHEEL_VENV:-}" ] || skip "WHEEL_VENV names no virtual environment with NVIDIA's wheels"
    need_in_pair "$1"
    local driver
    driver=$(dirname "$("$DIR/bin/default/jobs" driver_path)")
    unset CUDA_HOME CUDA_PATH CUDNN_PATH CONDA_PREFIX CUDA_DYN_PATH
    # LD_LIBRARY_PATH comes before the wheels, and the driver's folder may hold cuDNN too.
    mkdir driver
    find "$driver" -maxdepth 1 \( -name 'libcuda.so*' -o -name 'libnvidia-*' \) -exec ln -s {} driver \;
    LD_LIBRARY_PATH=$PWD/driver VIRTUAL_ENV=$WHEEL_VENV MAPS_FILE=maps \
        "$DIR/bin/default/jobs" "$1"
    if mapped_outside "$WHEEL_VENV" maps | grep .; then return 1; fi
    grep -q "/${LIBRARY_FILES[$1]}\.so" maps
    echo "($(mapped_outside "$PWD" maps | wc -l) files, all of the wheels)"
}

# chosen_driver JOB: libraries open the driver by its bare name, yet must get the user's choice.
chosen_driver() {
    cp "$("$DIR/bin/default/jobs" driver_path)" libcuda.so.1
    CUDA_DYN_CUDA_LIBRARY=$PWD/libcuda.so.1 MAPS_FILE=maps job default "$1"
    if grep '/libcuda\.so' maps | grep -vF "$PWD/" | grep -m1 -o '/.*'; then return 1; fi
}

# stub_first FOLDER JOB: the stub is known by its folder's name, or else by its answers.
stub_first() {
    [ -n "$STUB_DRIVER" ] || skip "the toolkit has no stub of the driver"
    mkdir "$1"
    cp "$STUB_DRIVER" "$1/libcuda.so.1"
    LD_LIBRARY_PATH=$PWD/$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} job default "$2"
}

# at_exit again|only NAME
at_exit() {
    need_in_pair "$2"
    local file
    file=$(CUDA_DYN_LOG=1 job default "$2" 2>&1 | sed -n 's/^cuda-dyn: \(.*\): loaded$/\1/p' | xargs)
    "$1_at_exit" "$DIR/bin/default/jobs" "$2" "$file"
}

trace_of_gemm() {
    CUDA_DYN_TRACE_JSON=$PWD/trace.json gemm_example trace >/dev/null
    if command -v jq >/dev/null; then
        jq . trace.json >parsed
    elif command -v python3 >/dev/null; then
        python3 -m json.tool trace.json >parsed
    else
        skip "jq is not installed"
    fi
    sed -n 's/^ *"name": "\(.*\)",$/\1/p' parsed | xargs >calls
    diff calls <(echo cudaMalloc{,,} cudaMemcpy{,} cublasCreate cublasSgemm cudaMemcpy \
        cublasDestroy cudaFree{,,})
    grep -q 'transa=CUBLAS_OP_N, transb=CUBLAS_OP_N, m=96, n=64, k=80' parsed
    echo "valid JSON with the $(wc -w <calls) calls in order"
}

# nvcc_program RUNTIME
nvcc_program() {
    LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$TOOLKIT/lib64:$TOOLKIT/lib \
        "$DIR/bin/nvcc/$1" | tee out
    grep -q 'product 42$' out
}

# The same program takes the GPU, and its CPU path once a library is hidden.
falls_back() {
    need_in_pair cudnn
    "$TOOLKIT/bin/nvcc" -arch=native -cudart none -I"$DIR/required" "${CUDA_FLAGS[@]}" \
        "$HERE/fallback.cu" "$DIR/required/cuda_dyn.c" -o app
    ./app | grep -x 'GPU: 42'
    CUDA_DYN_CUDNN_LIBRARY=$PWD/absent ./app | grep '^CPU: status 100, 0 devices: cannot load cuDNN'
    CUDA_DYN_DISABLE=cudnn ./app | grep '^CPU: status 100, 0 devices: cuDNN .*CUDA_DYN_DISABLE'
    CUDA_DYN_DISABLE=cuda ./app | grep '^CPU: status 35, 0 devices: the CUDA driver'
    ./app late | xargs | grep -x 'too early: cudaErrorNoDevice GPU: 42'
}

typed_kernels() {
    CUDA_HOME=$TOOLKIT "$HERE/kernels.sh" run "$DIR/kernels"
}

list_checks() {
    local variant name
    for variant in default standalone portable; do
        for name in "${LIBRARIES[@]}" out_of_memory streams hgemm; do
            check "$variant/$name" job "$variant" "$name"
        done
        [ "$variant" = standalone ] || check "$variant/legacy_cublas" job "$variant" legacy_cublas
        check "$variant/gemm_example" gemm_example "$variant"
        check "$variant/no_init" loads_without_init "$variant"
    done
    check standalone/no_vendor_header no_vendor_header
    for name in cublas cudnn nvrtc nvjitlink cufft curand cusolver cusparse nccl cupti; do
        check "wheels/$name" from_wheels "$name"
    done
    for name in cuda cudart; do
        check "stub_in_stubs/$name" stub_first stubs "$name"
        check "stub_elsewhere/$name" stub_first lib "$name"
        check "chosen_driver/$name" chosen_driver "$name"
    done
    for name in "${LIBRARIES[@]}"; do
        check "at_exit/$name" at_exit again "$name"
        check "only_at_exit/$name" at_exit only "$name"
    done
    list_more_checks
    check trace/gemm_example trace_of_gemm
    check require/falls_back falls_back
    check nvcc/static nvcc_program static
    check nvcc/shared nvcc_program shared
    # These time launches, so each has the GPU to itself.
    wait
    [ ! -e "$HERE/kernels.sh" ] || check kernels typed_kernels
    wait
    check launches env CUDA_HOME="$TOOLKIT" "$HERE/launches.sh" run "$DIR/launches"
}
