# shellcheck shell=bash
# How tests/lint compiles each source file. A test that needs a macro, or a generated header other
# than cuda_dyn.h, gets a line in flags_for.

# prepare_flags FOLDER
prepare_flags() {
    GENERATED=$1
    mapfile -t PRODUCT_FLAGS < <(MAKEFLAGS='' make -s --no-print-directory print-flags)
    locate_toolkits
    mapfile -t TOOLKIT_FLAGS < <(toolkit_include_flags "$TOOLKIT" | sed 's/^-I/-isystem/')
    TOOLKIT_FLAGS+=("-isystem$NVML_INCLUDE")
    # cupti.h does not compile under MinGW.
    local generate=("$CUDA_DYN" generate --toolkit "$TOOLKIT" -I "$NVML_INCLUDE")
    { "${generate[@]}" --libs all -o "$GENERATED/linux" && "${generate[@]}" -o "$GENERATED/windows"; } \
        2>"$GENERATED/notes" || ! cat "$GENERATED/notes"
}

# use COMMAND ARGUMENT...: adds the output of that cuda-dyn command to `flags`, ahead of the rest.
use() {
    local folder
    folder=$GENERATED/$(cksum <<<"$*" | tr ' ' -)
    flags=("-isystem$folder" "${flags[@]}")
    {
        flock 9
        [ -d "$folder" ] || "$CUDA_DYN" "$1" --toolkit "$TOOLKIT" -o "$folder" "${@:2}"
    } 9>"$folder.lock"
}

# use_kernels NAME ARGUMENT...
use_kernels() {
    if [ ! -x "$TOOLKIT/bin/nvcc" ]; then
        echo "no nvcc to generate a header for $file" >>"$GENERATED/skipped"
        exit 0
    fi
    use kernels --arch "${arch:-compute_75}" --name "$@"
}

# flags_for FILE linux|windows: sets `flags`.
flags_for() {
    local file=$1 cuda=("${TOOLKIT_FLAGS[@]}" "-isystem$GENERATED/$2")
    case $1 in
    src/kernels/launch.c) flags=("${PRODUCT_FLAGS[@]}" "${cuda[@]}" -Wno-unused-function) ;;
    gen/* | src/* | tests/search/damage.c | tests/generator/list_facts.c)
        flags=("${PRODUCT_FLAGS[@]}")
        ;;
    *) flags=("${cuda[@]}") ;;
    esac
    [[ $1 != gen/* || $2 != windows ]] ||
        read -ra flags <<<"-Igen $(PKG_CONFIG_LIBDIR=$WINDOWS_LIBRARIES/lib/pkgconfig pkg-config --cflags glib-2.0 | sed 's/-I/-isystem/g')"
    case $1 in
    examples/kernels/* | tests/bench/kernels_launch.c | tests/kernels/on_fake_driver.c | \
        tests/kernels/limits.c)
        use_kernels kernels examples/kernels/kernels.cu
        ;;
    tests/kernels/on_gpu.c)
        use_kernels kernels examples/kernels/kernels.cu &&
            use_kernels types tests/kernels/{types,other}.cu
        ;;
    tests/kernels/on_gpu_linked.c) arch=75-real use_kernels linked tests/kernels/linked -- -rdc=true -w ;;
    tests/kernels/use_numbered.c) use_kernels kernels tests/kernels/numbered.cu -DNUMBER=1 ;;
    tests/kernels/load_failure.c) use_kernels unloadable tests/kernels/unloadable.cu ;;
    tests/consumers/python/*) flags+=("$(/usr/bin/python3-config --includes | cut -d" " -f1)") ;;
    tests/consumers/cmake_kernels/*) use_kernels scale "${1%/*}/scale.cu" -DFACTOR=3 ;;
    tests/gpu/more/* | tests/real/more_*.c)
        local more=("$MORE_TOOLKIT"/{,targets/*/,nvvm/}include)
        flags+=("${more[@]/#/-isystem}")
        use generate "${more[@]/#/-I}" \
            --libs cuda,cudart,nppc,nppif,nppig,npps,nvjpeg,cufile,nvvm,nvfatbin,cusolvermg,cufftw,cutensor,nvenc
        ;;
    tests/gpu/call_cost_loop.c) flags+=(-DLOOP=loop) ;;
    tests/generator/zlib_and_sqlite.c)
        use generate --describe examples/descriptions/zlib.ini --prefix zlib &&
            use generate --describe examples/descriptions/sqlite.ini --prefix sqlite
        ;;
    tests/runtime/*)
        use generate tests/runtime/wrapper.h -I tests/runtime --describe tests/runtime/fix.ini \
            --standalone
        ;;
    esac
}

is_windows_only() {
    grep -q '^#include <windows.h>' "$1" && ! grep -q _WIN32 "$1"
}

# The generator has one such file, which needs GLib for Windows.
has_windows_code() {
    grep -qE '_WIN32|<windows.h>' "$1" &&
        [[ $1 != gen/* || ($1 == gen/base/system.c && -n ${WINDOWS_LIBRARIES:-}) ]]
}
