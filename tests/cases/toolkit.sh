# shellcheck shell=bash
# Finding the toolkit and its headers.

# link_headers FOLDER NAME...: links headers of the test toolkit into the folder.
link_headers() {
    local folder=$1 name source
    shift
    mkdir -p "$folder"
    for name; do
        for source in "${CUDA_FLAGS[@]#-I}"; do
            # shellcheck disable=SC2086
            find "$source/" -maxdepth 1 -name "$name" -exec ln -sf {} "$folder" \;
        done
    done
}

found_in() {
    "$CUDA_DYN" generate --libs cuda --verbose 2>&1 | sed -n 's/.*toolkit: CUDA [0-9.]*, //p'
}

test_search_order() {
    local name
    for name in home path nvcc conda; do link_headers "$name/include" cuda.h; done
    mkdir nvcc/bin bin
    install /dev/null nvcc/bin/nvcc
    ln -s ../nvcc/bin/nvcc bin/nvcc
    local tools=$PATH
    export CUDA_HOME=$PWD/home CUDA_PATH=$PWD/path CONDA_PREFIX=$PWD/conda PATH=$PWD/bin:$tools
    equal "$(found_in)" "$PWD/home (from CUDA_HOME)"
    CUDA_HOME=$PWD/bin "$CUDA_DYN" generate --libs cuda 2>notes
    has notes "CUDA_HOME is $PWD/bin, which has no CUDA headers"
    unset CUDA_HOME
    equal "$(found_in)" "$PWD/path (from CUDA_PATH)"
    unset CUDA_PATH
    equal "$(found_in)" "$(pwd -P)/nvcc (from nvcc on PATH)"
    rm nvcc/include/cuda.h
    equal "$(found_in)" "$PWD/conda (from CONDA_PREFIX)"
}

test_pip_wheels_in_both_layouts() {
    local old=old/lib/python3.12/site-packages/nvidia new=new/lib/python3.13/site-packages/nvidia root
    link_headers "$old/cuda_runtime/include" 'cuda*' '*_types.h' '*_functions.h*' 'cuComplex.h' 'channel*' nv
    link_headers "$old/cuda_nvcc/include" crt
    link_headers "$old/cublas/include" 'cublas*'
    link_headers "$old/cudnn/include" 'cudnn*'
    link_headers "$old/cuda_nvrtc/include" nvrtc.h
    link_headers "$new/cu13/include" 'cu[b-dC][!n]*' '*_types.h' '*_functions.h*' 'channel*' nv crt nvrtc.h
    link_headers "$new/cudnn/include" 'cudnn*'
    default_pair
    for root in old "$old" "${old%/nvidia}" new "$new/cu13"; do
        "$CUDA_DYN" generate --toolkit "$root" -o out
        cmp out/cuda_dyn.c "$PAIR/cuda_dyn.c"
    done
}

test_absent_library_is_a_notice_unless_it_is_named() {
    cc -w -fsyntax-only -xc - <<<'#include <cudnn_version.h>' 2>/dev/null && skip 'cuDNN is in the system folders'
    link_headers kit/include 'cu[b-dC][!n]*' '*_types.h' '*_functions.h*' 'channel*' nv crt nvrtc.h
    "$CUDA_DYN" generate --toolkit kit 2>notes
    equal "$(cat notes)" 'cuda-dyn: note: cudnn is left out: cudnn.h is not installed'
    cc -Ikit/include -Wall -Werror -fsyntax-only cuda_dyn.h
    refuses 'cannot find cudnn.h' "$CUDA_DYN" generate --toolkit kit --libs cuda,cudnn
    has refusal "$PWD/kit/include" libcudnn-dev
    link_headers dnn/include 'cudnn*'
    CUDNN_PATH=$PWD/dnn "$CUDA_DYN" generate --toolkit kit --libs cudnn
    has cuda_dyn.c libcudnn.so.9
}

test_wrong_toolkit_is_an_error() {
    mkdir empty
    refuses "'empty' is not a CUDA toolkit" "$CUDA_DYN" generate --toolkit empty
}

test_program_runs_from_any_prefix() {
    default_pair
    mkdir moved
    cp -a "${CUDA_DYN%/*}"/{bin,libexec} moved
    env -i moved/bin/cuda-dyn generate --toolkit "$TOOLKIT"
    cmp cuda_dyn.c "$PAIR/cuda_dyn.c"
    rm -r moved/libexec
    refuses "move only the whole prefix" moved/bin/cuda-dyn generate
}

test_missing_clang_headers_name_their_package() {
    describe_library mine
    # The headers cannot be taken away here, so the fixture repeats libclang's words.
    echo "#error 'stddef.h' file not found" >mine.h
    refuses libclang-common "$CUDA_DYN" generate --describe mine.ini mine.h
}
