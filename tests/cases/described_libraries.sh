# shellcheck shell=bash
# Real libraries that are not CUDA's, from examples/descriptions. Linking directly is the oracle.

# like_linking NAME LINK-NAME EXPECTED ABSENT: tests/described/NAME.c prints what it does when it is
# linked, in both modes, and prints ABSENT without the library.
like_linking() {
    local name=$1 source=$ROOT/tests/described/$1.c mode header
    cc "$source" "-l$2" -o linked 2>errors || skip "lib$2 is not installed: $(head -n 1 errors)"
    ./linked >expected 2>errors
    has expected "$3"
    header=$(sed -n 's/^headers = \([^,]*\).*/\1/p' "$ROOT/examples/descriptions/$name.ini")
    for mode in --verbose --standalone; do
        "$CUDA_DYN" generate --describe "$ROOT/examples/descriptions/$name.ini" --prefix "$name" "$mode" 2>notes
        sed "s|<$header>|\"${name}_dyn.h\"|" "$source" >app.c
        cc -Wall -Wextra -Werror -MD -MF used -c app.c
        cc -Wall -Wextra -Werror app.o "${name}_dyn.c" -o app
        c++ -Wall -Wextra -Werror -fsyntax-only -xc++ "${name}_dyn.h"
        [ "$mode" = --verbose ] || lacks used "/$header"
        readelf -d app >dynamic
        lacks dynamic "lib$2"
        equal "$(./app 2>errors)" "$(cat expected)"
        env "${name^^}_DYN_${name^^}_LIBRARY=/absent" ./app >output 2>errors
        has output "$4"
    done
}

test_alsa() { like_linking alsa asound '44100 Hz, 32 frames' 'no ALSA'; }
test_libpng() { like_linking png png16 '4 pixels, 20 200, caught' 'no libpng'; }
test_wayland() { like_linking wayland wayland-client 'wl_registry, 12 bytes, opcode 1, destroy' 'no Wayland'; }
test_libnuma() { like_linking numa numa '2 of 70 bits' 'no libnuma'; }
test_hip() { like_linking hip amdhip64 '8 + 16 bits, hipErrorOutOfMemory' 'no HIP: hipErrorSharedObjectInitFailed'; }

test_opencl() {
    export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$PWD/pocl
    [ -e "$OCL_ICD_VENDORS" ] || skip 'pocl is not installed'
    like_linking opencl OpenCL 'squares 4 9 16, status 0' 'no OpenCL: -1001'
}
