# shellcheck shell=bash
# Builds the programs of tests/gpu/run from the pairs in DIR into DIR/bin.

# compile VARIANT SOURCE FLAG...
compile() {
    local variant=$1 source=$2 compiler=cc
    [[ $source != *.cpp ]] || compiler=c++
    "$compiler" -O2 -Wall -Wextra -Werror -MD "${@:3}" -c "$source" \
        -o "$DIR/bin/$variant/$(basename "$source").o"
}

# link_program VARIANT NAME OBJECT...
link_program() {
    c++ "${@:3}" "$DIR/bin/$1/cuda_dyn.c.o" -o "$DIR/bin/$1/$2" -ldl -pthread
}

compile_all() {
    local source default=(-I"$DIR/default" "${CUDA_FLAGS[@]}" "${NVML_FLAGS[@]}")
    start compile portable "$DIR/default/cuda_dyn.c" "${default[@]}" -DCUDA_DYN_PORTABLE
    start compile trace "$DIR/wrapper/cuda_dyn.c" "${CUDA_FLAGS[@]}" -DCUDA_DYN_TRACE
    start "$TOOLKIT/bin/nvcc" -arch=native -c "$ROOT/tests/real/nvcc_program.cu" \
        -o "$DIR/bin/nvcc/program.o"
    start compile default "$DIR/default/cuda_dyn.c" "${default[@]}"
    start compile standalone "$DIR/standalone/cuda_dyn.c"
    for source in "$HERE"/jobs/*.{cpp,c} "$ROOT"/{tests/real/job.c,examples/gemm.c}; do
        start compile default "$source" "${default[@]}"
        [[ $source == */legacy_cublas.c ]] || start compile standalone "$source" -I"$DIR/standalone"
    done
    wait
}

# link_variant VARIANT OBJECTS: the kind of stub is the business of cuda_dyn.c alone, so variants
# share the other objects.
link_variant() {
    local object objects=()
    for object in "$DIR/bin/$2"/*.o; do
        [[ $object == */cuda_dyn.c.o || $object == */gemm.c.o ]] || objects+=("$object")
    done
    start link_program "$1" jobs "${objects[@]}"
    start link_program "$1" gemm "$DIR/bin/$2/gemm.c.o"
}

build_programs() {
    local runtime
    mkdir -p "$DIR"/bin/{default,standalone,portable,trace,nvcc}
    compile_all
    link_variant default default
    link_variant standalone standalone
    link_variant portable default
    start link_program trace gemm "$DIR/bin/default/gemm.c.o"
    for runtime in static shared; do
        start "$TOOLKIT/bin/nvcc" -arch=native -cudart "$runtime" "$DIR/bin/nvcc/program.o" \
            "$DIR/bin/default/cuda_dyn.c.o" -L"$TOOLKIT/lib" -o "$DIR/bin/nvcc/$runtime"
    done
    wait
}
