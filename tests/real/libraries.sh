# shellcheck shell=bash disable=SC2034
# What the tests with and without a GPU know about the real libraries.

LIBRARIES=(cuda cudart cublas cublaslt cudnn nvrtc nvjitlink cufft curand cusolver cusparse nccl nvml cupti)

# The toolkit's files. The driver brings those of cuda and nvml.
declare -A LIBRARY_FILES=(
    [cudart]=libcudart [cublas]=libcublas [cublaslt]=libcublasLt [cudnn]=libcudnn [nvrtc]=libnvrtc
    [nvjitlink]=libnvJitLink [cufft]=libcufft [curand]=libcurand [cusolver]=libcusolver
    [cusparse]=libcusparse [nccl]=libnccl [cupti]=libcupti
)

# NVML_INCLUDE names the folder of nvml.h, for a toolkit that lacks it.
NVML_FLAGS=(${NVML_INCLUDE:+"-I$NVML_INCLUDE"})

# without_loader_cache PROGRAM ARGUMENT...: a toolkit in the cache would hide every search fault.
without_loader_cache() {
    "$(LC_ALL=C readelf -l "$1" | sed -n 's/.*interpreter: \(.*\)]/\1/p')" --inhibit-cache "$@"
}

# mapped_outside FOLDER MAPS: prints each toolkit library of a memory map that is not below FOLDER.
mapped_outside() {
    local folder path stem
    folder=$(realpath "$1")
    sed -n 's|^[^/]*/|/|p' "$2" | sort -u | while read -r path; do
        for stem in "${LIBRARY_FILES[@]}"; do
            [[ $path != */"$stem"[-_.]* || $path == "$folder"/* ]] || echo "$path"
        done
    done
}
