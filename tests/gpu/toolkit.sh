# shellcheck shell=bash disable=SC2034
# Finds the toolkit of the machine with the GPU: TOOLKIT, else CUDA_HOME, else the one of nvcc.

if [ -z "${TOOLKIT:=${CUDA_HOME:-}}" ]; then
    TOOLKIT=$(dirname "$(dirname "$(realpath "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")")")
fi

CUDA_FLAGS=()
for folder in "$TOOLKIT"/{include,targets/*/include,extras/CUPTI/include} \
    ${CUDNN_PATH:+"$CUDNN_PATH/include"}; do
    [ ! -d "$folder" ] || CUDA_FLAGS+=("-I$folder")
done

# NVIDIA's stub of the driver, or nothing.
STUB_DRIVER=
for file in "$TOOLKIT"/{lib64,lib,lib/*,targets/*/lib}/stubs/libcuda.so; do
    [ ! -e "$file" ] || STUB_DRIVER=$file
done
