# shellcheck shell=bash disable=SC2016
# Where the loader does more than linking can: it judges files, keeps installations together, and
# helps libraries to the files that they open. runtime_search.sh has the order of places.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

# constructed_only FOLDER: the last probe, run with FAKE_ANNOUNCE, ran code from there alone.
constructed_only() {
    has out "constructed $1/"
    equal "$(grep '^constructed' out | grep -vF "constructed $1/" || true)" ''
}

# mark FILE TEXT: has the file hold the text, as a real library holds the names that it opens.
mark() {
    printf '%s\0' "$2" >>"$1"
}

rejected_files_never_run() {
    local lt folders=(cut cut-need renamed older-need needy good)
    lt=$(file_of cublasLt)
    put good cublas cublasLt
    cp -r good cut
    cp -r good cut-need
    truncate -s 3000 "cut/$(file_of cublas)" "cut-need/$lt"
    put renamed cublas:76 cublasLt:76 cublasLt
    mv "renamed/$(file_of cublas 76)" "renamed/$(file_of cublas)"
    put older-need cublasLt:76
    link_library "older-need/$(file_of cublas)" -DLINKED "$HERE/fake.c" "$FAKES/$(file_of cublasLt 76)"
    put needy cublasLt
    echo 'long long fix_negate(long long); long long call(void) { return fix_negate(1); }' >uses.c
    link_library "needy/$(file_of cublas)" -DLINKED "$HERE/fake.c" uses.c "$FAKES/$lt" "$FAKES/$(file_of fix)"
    FAKE_ANNOUNCE=1 CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at "${folders[@]}") probe load cublas
    constructed_only good
    has out "needs $(file_of cublasLt 76), of another major version" \
        "needs $(file_of fix), which was not found"
    FAKE_ANNOUNCE=1 CUDA_DYN_PATH=$(at cut-need) probe load cublas
    has out "needs cut-need/$lt: the file is cut short"
    lacks out constructed
}

# A pipe would hang dlopen, and NVIDIA's stub answers to the driver's name while it is loaded.
pipes_and_stubs() {
    put real cuda cudart
    mkdir pipe
    mkfifo pipe/libcudart.so.77
    echo 'int cuDriverGetVersion(int *version) { (void)version; return 34; }' >stub.c
    link_library stub/libcuda.so.1 stub.c
    LD_LIBRARY_PATH=$(at pipe stub real) probe load cudart let-open cudart libcuda.so.1
    loaded real cudart
    has out 'opened real/libcuda.so.1'
}

# The real cuBLASLt opens the driver as it is loaded.
damaged_driver_is_never_opened() {
    echo '#include <dlfcn.h>
__attribute__((constructor)) static void run(void) { dlopen("libcuda.so.1", RTLD_NOW); }' >opens.c
    link_library lib/libcublasLt.so.77 "$FAKES/fake.o" opens.c
    put cut cuda
    put whole cuda
    truncate -s 3000 cut/*
    mkdir text
    seq 1000 >text/libcuda.so.1
    export CUDA_DYN_PATH=$PWD/lib CUDA_DYN_CUDA_LIBRARY=/absent
    LD_LIBRARY_PATH=$(at cut whole) probe load cublaslt
    has out 'cannot load cuBLASLt' 'would open cut/libcuda.so.1: the file is cut short'
    LD_LIBRARY_PATH=$(at cut) refuses 'CUDA is not usable' "$CUDA_DYN" doctor --toolkit "$CACHE/toolkit/77"
    has refusal "would open $PWD/cut/libcuda.so.1: the file is cut short"
    LD_LIBRARY_PATH=$(at text) probe load cublaslt
    loaded lib cublasLt
    unset CUDA_DYN_CUDA_LIBRARY
    LD_LIBRARY_PATH=$(at cut whole) probe load cublaslt
    loaded lib cublasLt
}

resident_library_is_used_as_it_is() {
    put host cudnn
    put other cudnn+
    CUDA_DYN_PATH=$(at other) probe open "$(at "host/$(file_of cudnn)")" move host moved load cudnn
    loaded host cudnn
}

later_libraries_follow_earlier_ones() {
    local wheels=site/nvidia
    put "$wheels/cublas/$LIB" cublas cublasLt
    put "$wheels/cuda_runtime/$LIB" cudart
    put "conda/$CONDA_LIB" cudart
    export CONDA_PREFIX
    CONDA_PREFIX=$(at conda)
    CUDA_DYN_PATH=$(at "$wheels/cublas/$LIB") probe load cublas load cudart
    loaded "$wheels/cuda_runtime/$LIB" cudart
    probe open "$(at "$wheels/cublas/$LIB/$(file_of cublasLt)")" load cudart
    loaded "$wheels/cuda_runtime/$LIB" cudart
    probe load cudart
    loaded "conda/$CONDA_LIB" cudart
}

hpc_sdk() {
    local sdk=sdk/25.9
    put $sdk/cuda/77.0/targets/x86_64-linux/lib cudart cublasLt
    ln -s targets/x86_64-linux/lib $sdk/cuda/77.0/lib64
    ln -s 77.0/lib64 $sdk/cuda/lib64
    put $sdk/math_libs/77.0/lib64 cublas
    put $sdk/math_libs/77.1/lib64 cublas cublasLt
    put conda/lib cudart cublasLt
    CUDA_HOME=$PWD/$sdk/cuda probe load cublas
    loaded $sdk/math_libs/77.0/lib64 cublas
    CONDA_PREFIX=$PWD/conda CUDA_DYN_PATH=$PWD/$sdk/math_libs/77.0/lib64 probe load cublas load cublaslt load cudart
    loaded $sdk/cuda/77.0/lib64 cublasLt
    loaded $sdk/cuda/77.0/lib64 cudart
}

# The other installation's cuBLAS is of no use, so the one that linking would give stands.
damaged_rival_does_not_count() {
    put broken cublas cublasLt
    truncate -s 3000 broken/libcublas.so.77
    put lib cublas cublasLt
    LD_LIBRARY_PATH=$(at broken lib) probe load cublaslt load cublas
    loaded lib cublas
}

# Spack and Nix give each package a prefix.
one_package_in_each_folder() {
    put first cublas
    put second cublasLt
    CUDA_DYN_PATH=$(at first second) probe load cublas load cublaslt
    loaded first cublas
    loaded second cublasLt
}

# extension_uses FOLDER MODULE-FOLDER: an extension there takes the runtime from FOLDER's wheels.
extension_uses() {
    put "$1/nvidia/cu77/$LIB" cudart
    mkdir -p "$2"
    cp module.dll "$2"
    FAKE_ANNOUNCE=1 CONDA_PREFIX=$(at conda) run "./$2/module.dll" cudart
    constructed_only "$1/nvidia/cu77/$LIB"
}

extension_finds_its_own_wheels() {
    put "conda/$CONDA_LIB" cudart
    compile "$ROOT/tests/search/caller.c" caller.o -DPLUGIN
    compile "$ROOT/tests/search/host.c" host.o
    link_library module.dll caller.o "$LOADER"
    local PROGRAM=$PWD/host$EXE
    link_program "$PROGRAM" host.o
    extension_uses frozen/_internal frozen/_internal/package/inner
    extension_uses fedora/lib/python3.12/site-packages fedora/lib64/python3.12/site-packages/package
    PYTHONPATH=$(at absent one-wheel) extension_uses one-wheel another-wheel
    [ -z "$EXE" ] || return 0
    chmod o+w frozen/_internal
    FAKE_ANNOUNCE=1 CONDA_PREFIX=$(at conda) run frozen/_internal/package/inner/module.dll cudart
    constructed_only conda/lib
}

# An editable install, whose environment is not activated.
wheels_of_the_running_python() {
    need python3
    python3 -m venv --without-pip venv
    local site
    site=$(echo venv/lib/python*/site-packages)
    put "$site/nvidia/cu77/lib" cudart
    link_library source/module.so "$LOADER" -I"$PAIR" -xc - <<<'#include "cuda_dyn.h"
int call(void) { int version; return cudaRuntimeGetVersion(&version); }'
    FAKE_ANNOUNCE=1 PROGRAM=venv/bin/python run -c 'import ctypes; exit(ctypes.CDLL("source/module.so").call())'
    constructed_only "$site/nvidia/cu77/lib"
}

cudnn_for_another_cuda_never_runs() {
    local name=libcublasLt.so.%s folder
    [ -z "$EXE" ] || name=cublasLt64_%s.dll
    for folder in marked good; do put $folder cudnn+; done
    put reduced cudnn cudnn_graph cudnn_engines_runtime_compiled
    mark "marked/$(file_of cudnn_adv)" "${name/\%s/76}"
    mark "good/$(file_of cudnn_adv)" "${name/\%s/77}"
    mark "reduced/$(file_of cudnn_engines_runtime_compiled)" 'Cuda compilation tools, release 76.9'
    put bin/76.9 cudnn+
    [ -n "$EXE" ] || rm bin/76.9/*
    FAKE_ANNOUNCE=1 CUDA_DYN_PATH=$(at marked reduced bin/76.9 good) probe load cudnn
    constructed_only good
}

# A replacement has no parts. NVIDIA's own main file names them, and aborts without them.
cudnn_in_one_file() {
    put lone cudnn
    put replacement cudnn
    mark "lone/$(file_of cudnn)" libcudnn_graph.so
    mark "lone/$(file_of cudnn)" cudnn_graph64_
    CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at lone replacement) probe load cudnn
    has out "lone/$(file_of cudnn): incomplete"
    loaded replacement cudnn
}

cudnn_of_other_releases() {
    local new=cudnn_engines_tensor_ir
    put reduced cudnn cudnn_graph cudnn_engines_runtime_compiled
    link_library "reduced/$(file_of $new)" "$FAKES/fake.o"
    CUDA_DYN_PATH=$(at reduced) probe load cudnn let-open cudnn "$(file_of $new)"
    has out "opened reduced/$(file_of $new)"
    truncate -s 3000 "reduced/$(file_of $new)"
    CUDA_DYN_PATH=$(at reduced) probe load cudnn
    has out "incomplete: $(file_of $new): the file is cut short"
    rm "reduced/$(file_of $new)"
    put reduced cudnn_ops
    CUDA_DYN_PATH=$(at reduced) probe load cudnn
    has out "incomplete: $(file_of cudnn_cnn) is not beside it"
}

cudnn_with_full_versions() {
    local file
    put full cudnn+
    for file in full/libcudnn_*; do mv "$file" "$file.20.0"; done
    CUDA_DYN_PATH=$(at full) probe load cudnn let-open cudnn libcudnn_ops.so.77
    has out 'opened full/libcudnn_ops.so.77.20.0'
    cp -r full other
    CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at full) LD_LIBRARY_PATH=$(at other) probe load cudnn
    has out 'would open other/libcudnn_graph.so.77.20.0, of another installation'
    loaded other cudnn
}

# A sanitizer's dlopen does not see the run path of the library that calls it.
run_path_of_the_opener() {
    put cudnn cudnn+
    link_library cudnn/libcudnn.so.77 "$FAKES/fake.o" '-Wl,-rpath,$ORIGIN'
    CUDA_DYN_PATH=$(at cudnn) probe load cudnn let-open cudnn libcudnn_ops.so.77
    has out 'opened cudnn/libcudnn_ops.so.77'
}

opened_libraries_of_two_installations() {
    put own cudnn+ cublasLt
    put other cublasLt
    LD_LIBRARY_PATH=$(at other) CUDA_DYN_CUDNN_LIBRARY=$(at own/libcudnn.so.77) \
        probe load cudnn let-open cudnn libcublasLt.so.77
    has out 'opened own/libcublasLt.so.77'
    LD_LIBRARY_PATH=$(at other own) probe load cudnn let-open cudnn libcublasLt.so.77
    has out 'opened other/libcublasLt.so.77'
}

cublas_opens_nvrtc() {
    put lib cublas cublasLt nvrtc nvrtc-builtins
    CUDA_DYN_PATH=$(at lib) probe load cublas let-open cublas "$(file_of nvrtc)" \
        let-open cublas "$(file_of nvrtc-builtins)"
    has out "opened lib/$(file_of nvrtc)" "opened lib/$(file_of nvrtc-builtins)"
}

# scenes_on PLATFORM SCENE...
scenes_on() {
    on "$1"
    set_layouts
    build probe
    each "${@:2}"
}

ANYWHERE=(rejected_files_never_run later_libraries_follow_earlier_ones one_package_in_each_folder
    extension_finds_its_own_wheels cudnn_for_another_cuda_never_runs cudnn_of_other_releases
    cudnn_in_one_file cublas_opens_nvrtc)
ON_GLIBC=(pipes_and_stubs resident_library_is_used_as_it_is
    hpc_sdk cudnn_with_full_versions run_path_of_the_opener
    opened_libraries_of_two_installations damaged_rival_does_not_count damaged_driver_is_never_opened)

test_gcc() { scenes_on gcc "${ANYWHERE[@]}" "${ON_GLIBC[@]}" wheels_of_the_running_python; }
test_sanitizers() { scenes_on asan "${ANYWHERE[@]}" "${ON_GLIBC[@]}"; }
test_aarch64() { scenes_on aarch64 pipes_and_stubs; }
test_windows() { scenes_on mingw "${ANYWHERE[@]}"; }

cudnn_8() {
    local part file opened=cublas
    for part in cudnn cudnn_{ops,cnn,adv}_{infer,train}; do
        link_library "cudnn/$(file_of "$part" 8)" "$FAKES/fake.o"
    done
    file=$(file_of cublas)
    mark "cudnn/$(file_of cudnn_ops_infer 8)" "$file"
    export CUDA_DYN_PATH
    CUDA_DYN_PATH=$(at cudnn)
    probe load cudnn
    has out "incomplete: it opens $file, which was not found"
    put "home/$LIB" $opened cublasLt
    [ -z "$EXE" ] || link_library cudnn/zlibwapi.dll "$FAKES/fake.o"
    CUDA_HOME=$(at home) probe load cudnn let-open cudnn "$file" let-open cudnn zlibwapi.dll
    has out "opened home/$LIB/$file"
    [ -z "$EXE" ] || has out 'opened cudnn/zlibwapi.dll'
}

cupti() {
    local folder=home/extras/CUPTI/lib64 file=libcupti.so.77 host=libnvperf_host.so
    [ -z "$EXE" ] || folder=home/extras/CUPTI/lib/x64 file=cupti64_2077.1.0.dll host=nvperf_host.dll
    link_library "$folder/$file" "$FAKES/fake.o"
    link_library "$folder/$host" "$FAKES/fake.o"
    CUDA_HOME=$(at home) probe load cupti let-open cupti $host
    has out "loaded $folder/$file" "opened $folder/$host"
    [ -n "$EXE" ] || return 0
    link_library old/cupti64_2076.1.0.dll -DMAJOR=76 "$HERE/fake.c"
    probe open "$(at old/cupti64_2076.1.0.dll)" open "$(at "$folder/$file")" load cupti
    has out "loaded $folder/$file"
}

nvml_of_an_old_driver() {
    local folder='Program Files/NVIDIA Corporation/NVSMI'
    link_library "$WINEPREFIX/drive_c/$folder/nvml.dll" "$FAKES/fake.o"
    probe load nvml
    rm -r "$WINEPREFIX/drive_c/${folder%/*}"
    has out "loaded C:/$folder/nvml.dll"
}

headers_of_cudnn_8() {
    cp -L "$CACHE"/toolkit/77/include/cudnn*.h .
    sed -i -E 's/^(#define CUDNN_([A-Z]+_)?MAJOR +)77/\18/' cudnn*.h
}

# tools_on PLATFORM SCENE...: with a pair that also has cuDNN 8, CUPTI and NVML.
tools_on() {
    on "$1"
    [ -e "$CACHE/toolkit/77/include/cupti.h" ] || skip "CUPTI's headers are not installed"
    once cudnn-8 headers_of_cudnn_8
    use_pair tools --standalone -DWITH_TOOLS -I "$CACHE/cudnn-8" -I "$NVML_INCLUDE" \
        --only cuptiGetVersion --only nvmlInit_v2
    set_layouts
    build probe
    each "${@:2}"
}

test_cudnn_8_and_cupti() { tools_on gcc cudnn_8 cupti; }
test_cudnn_8_cupti_and_nvml_on_windows() { tools_on mingw cudnn_8 cupti nvml_of_an_old_driver; }

test_shortage_fails_one_call() {
    slow
    on gcc
    build shortage
    put first cuda cublas cublasLt cudnn cudnn_graph
    put second cuda cublas cublasLt
    CUDA_DYN_PATH=$(at first second) run /first/
    LD_LIBRARY_PATH=$(at first second) run /first/
}

test_racing_threads_never_see_a_rejected_file() {
    on gcc
    build race_to_cublas
    put broken cublas cublasLt
    truncate -s 3000 broken/libcublas.so.77
    put lib cublas cublasLt
    FAKE_ANNOUNCE=1 CUDA_DYN_PATH=$(at broken lib) run
    constructed_only lib
}

test_fork_during_any_dlopen() {
    on gcc
    build forks
    put lib cudart fix
    CUDA_DYN_PATH=$(at lib) run "$PWD/lib/libfix.so.77"
}

# damage_on PLATFORM
damage_on() {
    on "$1"
    PROGRAM=$PWD/damage$EXE
    "${COMPILER[@]}" -O0 -I"$ROOT/src" -I"$ROOT/include" "$ROOT/tests/search/damage.c" \
        "$ROOT"/src/os/{text,linux,elf,windows,pe}.c -o "$PROGRAM"
    run "$(at "$FAKES/$(file_of cublas)")" "$(at scratch)"
}

test_damaged_files_crash_no_reader() { damage_on asan; }
test_damaged_files_crash_no_reader_on_windows() { damage_on mingw; }

test_driver_and_gpu_choose_between_two_toolkits() {
    [ -d "$(other_toolkit 12.9)" ] || skip "the headers of CUDA 12.9 are not installed"
    on gcc
    PAIR=$PWD
    generate --libs cudart,cublas,cublaslt --only cudaRuntimeGetVersion --only cublasGetProperty \
        --only cublasLtGetVersion \
        --also-toolkit "$(other_toolkit 12.9)" -o .
    compile cuda_dyn.c cuda_dyn.o -O0
    compile "$ROOT/tests/search/caller.c" caller.o
    PROGRAM=$PWD/caller
    link_program "$PROGRAM" caller.o cuda_dyn.o
    local file
    for file in libcudart.so.{12,13} libcuda.so.1 libnvidia-ml.so.1; do
        link_library "lib/$file" "$FAKES/fake.o"
    done
    export CUDA_DYN_PATH=$PWD/lib FAKE_ANNOUNCE=1
    # takes DRIVER GPU MAJOR
    takes() {
        FAKE_DRIVER=$1 FAKE_GPU=$2 run cudart
        has out "libcudart.so.$3"
        lacks out "libcudart.so.$((25 - $3))"
    }
    takes 13000 75 13
    takes 12040 86 12
    lacks out NVML
    takes 13000 70 12
    takes 13000 61 12
    has out 'NVML was stopped'
    LD_PRELOAD=$PWD/lib/libcudart.so.13 takes 12040 61 13
}

# cuRAND has one name in both, and works without the rest of its toolkit.
test_curand_of_the_runtimes_own_cuda_is_preferred() {
    on gcc
    local major
    for major in 76 77; do
        link_library $major/libcurand.so.10 "$FAKES/fake.o"
        mark $major/libcurand.so.10 "Cuda compilation tools, release $major.0"
    done
    [ -e "$CACHE/toolkit/77/include/curand.h" ] || skip "cuRAND's headers are not installed"
    "$CUDA_DYN" generate --toolkit "$CACHE/toolkit/77" --libs curand --only curandGetVersion -o .
    echo '#include "cuda_dyn.h"
#include <stdio.h>
int main(void) { printf("%s%s", cuda_dyn_path(CUDA_DYN_CURAND), cuda_dyn_load_error(CUDA_DYN_CURAND)); }' >app.c
    cc -I"$CACHE/toolkit/77/include" app.c cuda_dyn.c -o app
    equal "$(LD_LIBRARY_PATH=$(at 76 77) ./app)" "$PWD/77/libcurand.so.10"
    equal "$(LD_LIBRARY_PATH=$(at 76) ./app)" "$PWD/76/libcurand.so.10"
    equal "$(CUDA_DYN_PATH=$(at 76 77) ./app)" "$PWD/77/libcurand.so.10"
}

test_doctor() {
    on gcc
    export CUDA_DYN_CUDA_LIBRARY=$FAKES/libcuda.so.1
    local doctor=("$CUDA_DYN" doctor --toolkit "$CACHE/toolkit/77")
    FAKE_DRIVER=77000 "${doctor[@]}" >out
    has out 'cuda: loaded, version 77.0' 'CUDA is usable.' \
        'cudart: cannot load the CUDA runtime (libcudart.so.77): ' '. Install the CUDA runtime for CUDA 77'
    equal "$(grep -vc '^[a-zA-Z0-9 ]*: ' out)" 1
    FAKE_DRIVER=77000 "${doctor[@]}" --verbose >out
    has out '/libcudart.so.77: No such file'
    echo 'int cuptiGetVersion(int *version) { *version = 28; return 0; }' >cupti.c
    link_library old/libcupti.so.77 cupti.c
    put old cudart:76
    FAKE_DRIVER=77000 CUDA_DYN_PATH=$(at old) "${doctor[@]}" >out
    has out 'cupti: loaded, version 77 (API 28)' 'old/libcudart.so.76: is installed, but is another major version'
    put cut cudart
    truncate -s 3000 cut/*
    FAKE_DRIVER=77000 CUDA_DYN_PATH=$(at absent cut) CUDA_DYN_NVRTC_LIBRARY=/absent.so "${doctor[@]}" >out
    has out 'cut/libcudart.so.77: the file is cut short. Install' \
        '/absent.so: No such file or directory. Correct or unset CUDA_DYN_NVRTC_LIBRARY.'
    FAKE_DRIVER=76080 refuses 'the driver is too old for the toolkit. It runs CUDA up to 76.8' "${doctor[@]}"
    FAKE_DRIVER=77000 FAKE_GPU=70 refuses 'needs compute capability 7.5 or later' "${doctor[@]}"
}
