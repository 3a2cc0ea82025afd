# shellcheck shell=bash
# The checks of MORE_LIBRARIES and of the driver's further exports. Each has a pair of its own, so
# that one library whose headers are absent here keeps no other from being tested.

declare -A MORE_SOURCES=(
    [npp]=images [nvjpeg]=images [nvenc]=images [cufile]=files [nvvm]=code [nvfatbin]=code
    [further_exports]=code [cusolvermg]=mathematics [cufftw]=mathematics [cutensor]=mathematics
)

generate_more_pairs() {
    local name libs mode
    for name in "${!MORE_SOURCES[@]}"; do
        libs=cuda,cudart,$name
        [ "$name" != nvfatbin ] || libs+=,nvvm
        for mode in default standalone; do
            # shellcheck disable=SC2046
            "$CUDA_DYN" generate --toolkit "$TOOLKIT" "${MORE_FLAGS[@]}" \
                --libs "${libs%,further_exports}" $([ $mode = default ] || echo --standalone) \
                --used-by "$HERE/more/${MORE_SOURCES[$name]}.c" --used-by "$HERE/jobs/device.c" \
                --used-by "$ROOT/tests/real/more.h" -o "$DIR/more/$mode/$name" \
                2>"$DIR/notes" || grep "cannot find" "$DIR/notes" || ! cat "$DIR/notes" || return
        done
    done
}

# more_job VARIANT NAME
more_job() {
    local pair=$DIR/more/${1/portable/default}/$2 flags=("${MORE_FLAGS[@]}" "${CUDA_FLAGS[@]}")
    [ -e "$pair/cuda_dyn.c" ] || skip "the headers of $2 are not installed"
    case $2 in
    further_exports) ;;
    nvenc) [ -e "$(dirname "$("$DIR/bin/default/jobs" driver_path)")/${MORE_FILES[nvenc]}.1" ] ||
        skip "the driver has no encoder library" ;;
    *) more_file "$2" >/dev/null || skip "${MORE_FILES[$2]} is not installed" ;;
    esac
    [ "$1" != standalone ] || flags=()
    cc -E "${flags[@]}" "$pair/cuda_dyn.h" >/dev/null 2>&1 || skip "this machine lacks the headers of $2"
    [ "$1" != portable ] || flags+=(-DCUDA_DYN_PORTABLE)
    cc -Wall -Wextra -Werror -I"$pair" "${flags[@]}" "$HERE/more/${MORE_SOURCES[$2]}.c" \
        "$HERE/jobs/device.c" "$ROOT/tests/real/job.c" "$pair/cuda_dyn.c" -o job -lm -ldl -pthread
    # cuFile refuses a disk that udev does not know, as in a container, unless its kind is named.
    CUFILE_EXPERIMENTAL_FS=$(df --output=fstype . | sed 1d) \
        CUDA_HOME=$TOOLKIT CUDA_DYN_PATH=$MORE_PATH ./job "$2"
}

# The toolkit's stub of the driver may export less than the real one.
driver_exports() {
    nm --defined-only "$DIR/bin/default/cuda_dyn.c.o" >stubs
    header_words "${CUDA_FLAGS[@]}" >words
    declared_exports "$("$DIR/bin/default/jobs" driver_path)" words >exports
    if grep -vxFf <(awk '{ print $3 }' stubs) exports; then return 1; fi
    echo "$(wc -l <exports) exports, each with a stub"
}

list_more_checks() {
    local variant name
    for variant in default standalone portable; do
        for name in "${MORE_LIBRARIES[@]}" further_exports; do
            check "$variant/$name" more_job "$variant" "$name"
        done
    done
    check driver_exports driver_exports
}
