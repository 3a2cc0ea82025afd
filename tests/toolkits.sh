# shellcheck shell=bash
# Where the toolkits for tests, examples and benchmarks are. tests/setup fetches what is missing.
# Needs ROOT, the repository.

export TOOLKITS=$ROOT/build/toolkits
FETCHED_TOOLKIT=$TOOLKITS/13.0
export MORE_TOOLKIT=${MORE_TOOLKIT:-$TOOLKITS/more}

# toolkit_notes [OPTION...]: what the generator says about the toolkit that it finds.
toolkit_notes() {
    "${CUDA_DYN:-$ROOT/build/cuda-dyn}" generate --libs cuda --verbose --check "$@" 2>&1 || true
}

# installed_toolkit [MAJOR]: prints this machine's toolkit, if it has one of that version.
installed_toolkit() {
    toolkit_notes | sed -n "s/.*: toolkit: CUDA ${1:-[0-9]*}\.[0-9]*, \(.*\) (from .*)\$/\1/p"
}

# toolkit_include_flags TOOLKIT: prints the flags for a compiler, one a line.
toolkit_include_flags() {
    toolkit_notes --toolkit "$1" | sed -n 's/.*: include folders: //; T; s/ -I/\n-I/gp; t; p'
}

# Exports these. TOOLKIT may be set beforehand.
#   TOOLKIT       a CUDA 13 toolkit: this machine's, else the fetched one
#   TOOLKIT_LIB   the folder of its libraries
#   NVML_INCLUDE  a folder with nvml.h alone, which many toolkits lack
locate_toolkits() {
    local folder
    TOOLKIT=${TOOLKIT:-$(installed_toolkit 13)}
    export TOOLKIT=${TOOLKIT:-$FETCHED_TOOLKIT}
    export NVML_INCLUDE=$TOOLKITS/nvml
    export TOOLKIT_LIB=$TOOLKIT/lib
    for folder in "$TOOLKIT"/{lib64,targets/*/lib,lib/*-linux-gnu}; do
        if [ -e "$folder/libcudart.so.13" ]; then
            TOOLKIT_LIB=$folder
            break
        fi
    done
}
