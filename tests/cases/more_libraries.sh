# shellcheck shell=bash
# NPP and the other libraries of MORE_LIBRARIES, with no GPU; and APIs that lie in several files.

# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"
JOBS_SOURCE=$ROOT/tests/real/more_without_gpu.c

# build_jobs PAIR FLAG...
build_jobs() {
    cc -Wall -Wextra -Werror -I"$1" "${@:2}" "$ROOT/tests/real/job.c" "$JOBS_SOURCE" \
        "$1/cuda_dyn.c" -o "$1/jobs" -ldl -pthread
}

# in_both_modes NAME [LIBRARY THAT ITS CALL NEEDS]: with the real library, and without.
in_both_modes() {
    local mode absent=${2:-$1} subset=(--used-by "$JOBS_SOURCE" --used-by "$ROOT/tests/real/more.h")
    [ "$1" = nvenc ] || more_file "$1" >/dev/null || skip "the toolkit has no ${MORE_FILES[$1]}"
    generate "${MORE_FLAGS[@]}" --libs "$1" "${subset[@]}" -o default 2>notes
    generate "${MORE_FLAGS[@]}" --libs "$1" "${subset[@]}" --standalone -o standalone 2>notes
    build_jobs default "${MORE_FLAGS[@]}" "${CUDA_FLAGS[@]}"
    build_jobs standalone -DCUDA_DYN_PORTABLE
    for mode in default standalone; do
        CUDA_HOME=$TOOLKIT CUDA_DYN_PATH=$MORE_PATH MAPS_FILE=maps $mode/jobs "$1" >$mode.out
        env "CUDA_DYN_${absent^^}_LIBRARY=$PWD/absent.so" $mode/jobs "no_$1"
    done
    equal "$(cat standalone.out)" "$(cat default.out)"
}

test_nvjpeg() { in_both_modes nvjpeg; }
test_cufile() { in_both_modes cufile; }
test_nvfatbin() { in_both_modes nvfatbin; }
test_cusolvermg() { in_both_modes cusolvermg; }
test_cufftw() { in_both_modes cufftw; }
test_nvenc() { in_both_modes nvenc; }

test_cutensor() {
    need_library libcublasLt.so.13
    in_both_modes cutensor
}

test_nvvm_is_found_in_a_folder_of_its_own() {
    in_both_modes nvvm
    CUDA_HOME=$MORE_TOOLKIT MAPS_FILE=maps without_loader_cache default/jobs nvvm
    has maps "$(realpath "$MORE_TOOLKIT")/nvvm/lib64/libnvvm.so"
}

test_npp_loads_only_the_files_that_are_called() {
    in_both_modes npp nppig
    equal "$(grep -o 'libnpp[a-z]*' maps | sort -u | xargs)" "libnppc libnppig libnpps"
}

LINK_NAMES=(nppig nppc nvjpeg cufile nvvm nvfatbin cusolverMg cufftw cutensor nvidia-encode)

# calls_all PROGRAM: it is more_unchanged.c.
calls_all() {
    needs_no_cuda "$1"
    CUDA_HOME=$TOOLKIT CUDA_DYN_PATH=$MORE_PATH CUDA_DYN_NVENC_LIBRARY=$PWD/absent.so "$1" >out 2>errors
    equal "$(xargs <out)$(cat errors)" \
        "npp 0 cusolvermg 0 nvjpeg 0 cufile 0 nvvm 0 nvfatbin 0 cutensor 0 nvenc 1"
}

test_unchanged_program_links_the_archives() {
    need_library libcufftw.so libcusolverMg.so libcublasLt.so
    all_archives
    cc "${MORE_FLAGS[@]}" "${CUDA_FLAGS[@]}" "$ROOT/tests/real/more_unchanged.c" -L"$LAZY" \
        "${LINK_NAMES[@]/#/-l}" -o app
    calls_all ./app
    # A function without a status brings no other file's stubs, as --require all goes by those.
    cc -xc - -L"$LAZY" -lnppisu -o frees <<<'void nppiFree(void *); int main(void) { nppiFree(0); }'
    readelf -p .note.dlopen frees >note
    equal "$(grep -o 'libnpp[a-z]*' note | sort | xargs)" libnppisu
}

test_unchanged_cmake_project_switches() {
    need cmake
    need_library libcufftw.so libcusolverMg.so libcublasLt.so
    installed
    cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.21)
project(app C)
add_executable(app "$ROOT/tests/real/more_unchanged.c")
target_compile_options(app PRIVATE ${MORE_FLAGS[*]@Q} ${CUDA_FLAGS[*]@Q})
target_link_libraries(app ${LINK_NAMES[*]})
CMAKE
    sed -i "s/'/\"/g" CMakeLists.txt
    cmake -B build -DCMAKE_PROJECT_INCLUDE="$PREFIX/share/cmake/cuda-dyn/cuda-dyn-replace.cmake" \
        -DCUDA_DYN_TOOLKIT="$TOOLKIT" -DCUDA_DYN_OPTIONS="$(IFS=';' && echo "${MORE_FLAGS[*]}")"
    cmake --build build
    calls_all build/app
}

# cufile.h needs POSIX and more than C99, and cutensor.h defines constants in each file that includes it.
test_pair_with_awkward_headers_builds_from_two_files_and_for_windows() {
    slow
    need clang x86_64-w64-mingw32-gcc
    local mode compiler
    echo '#include "cuda_dyn.h"' | tee one.c >two.c
    echo 'int main(void) { return CUTENSOR_R_64F != CUDA_R_64F; }' >>two.c
    for mode in --verbose --standalone; do
        generate "${MORE_FLAGS[@]}" --libs cufile,cutensor,nvenc --only '*Version' $mode -o .
        for compiler in x86_64-w64-mingw32-gcc clang 'cc -std=c99'; do
            $compiler -Wall -Wextra -Werror "${MORE_FLAGS[@]/#-I/-isystem}" \
                "${CUDA_FLAGS[@]/#-I/-isystem}" one.c two.c cuda_dyn.c -o app
        done
        ./app
    done
}

test_each_npp_function_is_sought_in_the_file_that_exports_it() {
    local file name
    header_words "${MORE_FLAGS[@]}" >words
    for file in "$MORE_TOOLKIT"/targets/*/lib/libnpp*.so; do
        name=$(basename "$file" .so)
        generate "${MORE_FLAGS[@]}" --libs "${name#lib}" -o .
        has cuda_dyn.c "\"$name.so.13\"" "\"${name#lib}64_13.dll\""
        declared_exports "$file" words >exports
        equal "$name: $(grep -owE 'npp\w+' cuda_dyn.c | grep -vxFf - exports | xargs)" "$name: "
    done
}

test_encoder_header_is_found_as_either_package_installs_it() {
    generate "${MORE_FLAGS[@]}" --libs nvenc -o packaged
    has packaged/cuda_dyn.h "#include <ffnvcodec/nvEncodeAPI.h>"
    generate -I"$MORE_TOOLKIT/include/ffnvcodec" "${MORE_FLAGS[@]}" --libs nvenc -o sdk
    has sdk/cuda_dyn.h "#include <nvEncodeAPI.h>"
    lacks sdk/cuda_dyn.h ffnvcodec
}

test_numbers_of_libraries_are_fixed() {
    generate "${MORE_FLAGS[@]}" --libs cuda,cusparse,nvjpeg,nppig,npps -o .
    has cuda_dyn.h "CUDA_DYN_CUDA 0" "CUDA_DYN_CUSPARSE 10" "CUDA_DYN_NVJPEG 14" \
        "CUDA_DYN_NPPIG 27" "CUDA_DYN_NPPS 32" "CUDA_DYN_NPP CUDA_DYN_NPPIG"
}

test_stored_descriptions_of_npp_bind_what_they_did() {
    printf '[library]\nname = npp\nheaders = npps.h\n[linux]\nfile = libmine.so\n' >whole.ini
    generate "${MORE_FLAGS[@]}" --describe whole.ini --libs npp -o whole
    has whole/cuda_dyn.c libmine.so nppsAddC_32f
    lacks whole/cuda_dyn.c libnpps
    printf '[library]\nname = images\nheaders = nppi.h\n[linux]\nfile = libmine.so\n' >part.ini
    generate "${MORE_FLAGS[@]}" --describe part.ini --only nppiGetRotateBound -o part
    has part/cuda_dyn.c libmine.so nppiGetRotateBound
}

# describe_api [LINE OF THE LAST GROUP]
describe_api() {
    echo 'int base(void);' >base.h
    echo 'int extra(void);' >extra.h
    cat >api.ini <<INI
[library]
name = api2
needs = base
[linux]
file = lib{name}.so.1
[library Base]
headers = base.h
[library extra]
${1-headers = extra.h}
INI
}

test_users_api_in_several_files() {
    describe_api
    echo 'int base(void) { return 4; }' | cc -xc - -shared -Wl,-soname,libBase.so.1 -o libBase.so.1
    echo 'int base(void); int extra(void) { return base() + 3; }' |
        cc -xc - -xnone -shared -fPIC libBase.so.1 -o libextra.so.1
    cat >app.c <<'C'
#include "cuda_dyn.h"
#include <string.h>
int main(void) { return extra() != 7 || !strstr(cuda_dyn_path(CUDA_DYN_API2), "libBase"); }
C
    generate -I. --describe api.ini --libs api2 --used-by app.c -o gen
    cc -I. -Igen app.c gen/cuda_dyn.c -o app
    CUDA_DYN_PATH=$PWD ./app
}

test_mistakes_in_an_api_name_the_group() {
    describe_api ""
    refuses "[library extra] headers: is missing" generate -I. --describe api.ini
    describe_api "name = other"
    refuses "[library extra] name: the group's heading gives it" generate -I. --describe api.ini
    describe_api $'headers = extra.h\n[library EXTRA]\nheaders = extra.h'
    refuses "describes 'extra' too" generate -I. --describe api.ini
}
