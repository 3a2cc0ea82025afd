#!/usr/bin/env bash
# The targets of `cuda-dyn kernels`, each as a ratio within this run.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
CUDA_DYN=${CUDA_DYN:-$ROOT/build/cuda-dyn}
# shellcheck source=tests/toolkits.sh
. "$ROOT/tests/toolkits.sh"
locate_toolkits
if [ ! -x "$TOOLKIT/bin/nvcc" ]; then
    echo 'kernels: not measured, since the toolkit has no nvcc'
    exit
fi
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

mkdir src
for number in 1 2 3 4 5 6 7 8; do
    sed -E "s/\b(saxpy|clamp|reduce)\b/\1$number/" "$ROOT/examples/kernels/kernels.cu" >"src/$number.cu"
done

serial_nvcc() {
    local source
    for source in src/*.cu; do
        "$TOOLKIT/bin/nvcc" -fatbin -O3 -gencode=arch=compute_75,code=sm_75 \
            '-gencode=arch=compute_90,code=[sm_90,compute_90]' "$source" -o serial.fatbin
    done
}

kernels() {
    "$CUDA_DYN" kernels --toolkit "$TOOLKIT" --arch 75,90 --jobs 2 "$@"
}

microseconds() {
    local start=${EPOCHREALTIME/[.,]/}
    "$@"
    echo $((${EPOCHREALTIME/[.,]/} - start))
}

# The rounds alternate, and the best of each counts, since other work only ever adds time.
for _ in 1 2 3; do
    rm -rf out
    echo "$(microseconds serial_nvcc) $(microseconds kernels src -o out) $(microseconds kernels src -o out)"
done | awk '
    { for (i = 1; i <= 3; i++) if (NR == 1 || $i < best[i]) best[i] = $i }
    END {
        printf "serial nvcc / kernels, 8 files, 2 jobs: %.2fx of %.2f s (target: at least 1.7x)\n",
            best[1] / best[2], best[2] / 1e6
        printf "nothing changed / a build: %.1f%% (target: under 5%%)\n", 100 * best[3] / best[2]
    }'

"$CUDA_DYN" generate --toolkit "$TOOLKIT" --libs cuda -o launch
"$CUDA_DYN" kernels --toolkit "$TOOLKIT" "$ROOT/examples/kernels/kernels.cu" -o launch
cc -O2 -Ilaunch -I"$TOOLKIT/include" "$ROOT/tests/bench/kernels_launch.c" launch/*.c -o launch-cost
./launch-cost
