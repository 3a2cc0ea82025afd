# shellcheck shell=bash disable=SC2034
# What the tests with and without a GPU know about the real libraries.

LIBRARIES=(cuda cudart cublas cublaslt cudnn nvrtc nvjitlink cufft curand cusolver cusparse nccl nvml cupti)

# The toolkit's files. The driver brings those of cuda and nvml.
declare -A LIBRARY_FILES=(
    [cudart]=libcudart [cublas]=libcublas [cublaslt]=libcublasLt [cudnn]=libcudnn [nvrtc]=libnvrtc
    [nvjitlink]=libnvJitLink [cufft]=libcufft [curand]=libcurand [cusolver]=libcusolver
    [cusparse]=libcusparse [nccl]=libnccl [cupti]=libcupti
)

# Those that have tests of their own, with the file of each. tests/setup puts most of them into
# MORE_TOOLKIT.
MORE_LIBRARIES=(npp nvjpeg cufile nvvm nvfatbin cusolvermg cufftw cutensor nvenc)
declare -A MORE_FILES=(
    [npp]=libnppif.so [nvjpeg]=libnvjpeg.so [cufile]=libcufile.so [nvvm]=libnvvm.so
    [nvfatbin]=libnvfatbin.so [cusolvermg]=libcusolverMg.so [cufftw]=libcufftw.so
    [cutensor]=libcutensor.so [nvenc]=libnvidia-encode.so
)
: "${MORE_TOOLKIT:=$ROOT/build/toolkits/more}"
MORE_FLAGS=()
MORE_PATH=
for folder in "$MORE_TOOLKIT"/{targets/*/,nvvm/,}{include,lib,lib64}; do
    [[ ! -d $folder || $folder != */include ]] || MORE_FLAGS+=("-I$folder")
    [[ ! -d $folder || $folder == */include ]] || MORE_PATH+=${MORE_PATH:+:}$folder
done

# more_file NAME: prints the path of that library's file, in MORE_TOOLKIT or TOOLKIT, or fails.
more_file() {
    local file
    for file in {"$MORE_TOOLKIT","$TOOLKIT"}/{targets/*/,nvvm/,}lib{,64}/"${MORE_FILES[$1]}".[0-9]*; do
        [ ! -e "$file" ] || { echo "$file" && return; }
    done
    return 1
}

# NVML_INCLUDE names the folder of nvml.h, for a toolkit that lacks it.
NVML_FLAGS=(${NVML_INCLUDE:+"-I$NVML_INCLUDE"})

# without_loader_cache PROGRAM ARGUMENT...: a toolkit in the cache would hide every search fault.
without_loader_cache() {
    unshare -rm true || skip "this user cannot hide the OS loader's cache"
    unshare -rm sh -c 'mount --bind /dev/null /etc/ld.so.cache && exec "$@"' - "$@"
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

# header_words -IFOLDER...: prints the names in those folders' headers, also as a macro makes them for
# the stream variants. CUPTI's lists of every function that ever was do not count.
header_words() {
    find "${@#-I}" -maxdepth 2 -name '*.h' ! -name '*_cbid.h' ! -name 'generated_*' \
        ! -name '*Typedefs.h' -exec cat {} + | LC_ALL=C tr -cs A-Za-z0-9_ '\n' |
        awk '/^_*[a-z]+[A-Z_]|^Nv/ && !seen[$0]++ { print $0 "\n" $0 "_ptds\n" $0 "_ptsz" }'
}

# declared_exports LIBRARY WORDS: prints each function that it exports, and that is among the words.
declared_exports() {
    nm -D --defined-only "$1" | awk 'NR == FNR { if ($2 ~ /[TWi]/) { sub(/@.*/, "", $3); exported[$3] } next }
        $0 in exported { print; delete exported[$0] }' - "$2"
}
