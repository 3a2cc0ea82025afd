# shellcheck shell=bash
# The search of docs/loading.md. Each scene runs on every platform that it applies to.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

search_on() {
    on "$1"
    set_layouts
    build probe
    each "${@:2}"
}

# Each place wins over all later ones, and is then taken away.
order() {
    local environments=("venv/$WHEELS/cu77/$LIB" "conda/$WHEELS/cu77/$LIB" "conda/$CONDA_LIB")
    local folder places=(path1 path2 added1 added2 loader1 loader2 "${environments[@]}")
    # PATH is how the system's copies are found.
    [ -z "$EXE" ] || places=("${places[@]:0:4}" "${environments[@]}" loader1 loader2)
    places+=("home/$LIB" "cuda/$LIB")
    for folder in named resident "${places[@]}"; do put "$folder" cudart; done
    export CUDA_DYN_PATH VIRTUAL_ENV CONDA_PREFIX CUDA_HOME CUDA_PATH "$LOADER_PATH=$(at loader1 loader2)"
    CUDA_DYN_PATH=$(at path1 path2) VIRTUAL_ENV=$(at venv) CONDA_PREFIX=$(at conda)
    CUDA_HOME=$(at home) CUDA_PATH=$(at cuda)
    local search=(add absolute "$(at added1)" add absolute "$(at added2)" load cudart)
    local preload=(open "$(at "resident/$(file_of cudart)")")
    CUDA_DYN_CUDART_LIBRARY=$(at "named/$(file_of cudart)") probe "${preload[@]}" "${search[@]}"
    loaded named cudart
    if [ "$PLATFORM" != musl ]; then # it knows a library only by the name that opened it
        probe "${preload[@]}" "${search[@]}"
        loaded resident cudart
    fi
    for folder in "${places[@]}"; do
        probe "${search[@]}"
        loaded "$folder" cudart
        rm "$folder/$(file_of cudart)"
    done
    probe "${search[@]}"
    has out "cannot load the CUDA runtime ($(file_of cudart))" "${places[@]/%//$(file_of cudart): }" \
        'Install the CUDA runtime' CUDA_DYN_CUDART_LIBRARY
}

layouts() {
    local folder places=("venv/$WHEELS/cuda_runtime/$LIB")
    if [ -n "$EXE" ]; then
        places+=("venv/$WHEELS"/cu77/bin/{x86_64,x64} venv/Library/bin/x64 home/bin/{x64,x86_64,77.0})
    else
        places+=(venv/lib64/python3.9/site-packages/nvidia/cu77/lib {venv,home}/targets/sbsa-linux/lib
            home/lib64)
    fi
    for folder in "${places[@]}" home/extras/CUPTI/lib64; do
        put "$folder" cudart
        VIRTUAL_ENV=$(at venv) CUDA_HOME=$(at home) probe load cudart
        loaded "$folder" cudart
        rm -r "${folder%%/*}"
    done
    put "cudnn/$LIB" cudnn+ cudart
    CUDNN_PATH=$(at cudnn) probe load cudart load cudnn
    loaded "cudnn/$LIB" cudnn
    has out 'cannot load the CUDA runtime'
}

named_file_has_no_fallback() {
    put lib cudart
    CUDA_DYN_PATH=$(at lib) CUDA_DYN_CUDART_LIBRARY=$(at absent.dll) probe load cudart
    has out 'absent.dll: ' 'CUDA_DYN_CUDART_LIBRARY: is set, so no other file is tried'
}

other_majors() {
    put lib cudart:76
    cp "$FAKES/$(file_of cudart)" lib/libcudart.so
    put renamed cudart:76
    mv renamed/* "renamed/$(file_of cudart)"
    CUDA_DYN_PATH=$(at lib renamed) probe load cudart resident "$(file_of cudart 76)"
    has out 'cannot load' 'resident nothing' "is really $(file_of cudart 76), another version"
    CUDA_DYN_CUDART_LIBRARY=$(at "lib/$(file_of cudart 76)") probe load cudart
    has out 'cannot load' 'another version'
    link_library "longer/$(file_of cudart 770)" "$FAKES/fake.o"
    CUDA_DYN_CUDART_LIBRARY=$(at "longer/$(file_of cudart 770)") probe load cudart
    has out 'cannot load' 'another version'
    CUDA_DYN_PATH=$(at lib) probe load cudart
    has out "lib/$(file_of cudart 76): is installed, but is another major version" 'for CUDA 77'
    put lib cudart
    CUDA_DYN_PATH=$(at lib) probe open "$(at "lib/$(file_of cudart 76)")" load cudart
    loaded lib cudart
}

unusable_files() {
    local file folders=(empty text cut foreign folder)
    file=$(file_of cudart)
    mkdir -p "${folders[@]}" "folder/$file"
    touch "empty/$file"
    seq 1000 >"text/$file"
    head -c 2000 "$FAKES/$file" >"cut/$file"
    put foreign cudart
    local machine=18
    [ -z "$EXE" ] || machine=$(($(od -An -j60 -N4 -tu4 "foreign/$file") + 4))
    printf '\25\0' | dd of="foreign/$file" bs=1 seek="$machine" conv=notrunc status=none
    put good cudart
    put needy cublas
    CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at "${folders[@]}" needy good) probe load cudart load cublas
    loaded good cudart
    has out "${folders[@]/%//$file: }" "cuda-dyn: good/$file: loaded" 'cannot load cuBLAS'
    has out "cut/$file: the file is cut short" "foreign/$file: built for another processor" \
        "needs $(file_of cublasLt), which was not found"
    export "$LOADER_PATH=$(at cut)"
    put "home/$LIB" cudart
    CUDA_HOME=$(at home) probe load cudart
    loaded "home/$LIB" cudart
}

stubs() {
    put lib/stubs cuda
    put real cuda
    cp -r "$FAKES/stub" moved
    CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at lib/stubs moved real) probe load cuda resident "$(file_of cuda)"
    has out {lib/stubs,moved}"/$(file_of cuda): a stub"
    loaded real cuda
    [ "$PLATFORM" = musl ] || has out "resident real/"
    put home/compat cuda
    put "home/$LIB/stubs" cuda
    CUDA_HOME=$(at home) probe load cuda
    lacks out home/compat "home/$LIB/stubs"
}

working_folder() {
    local variable value
    put . cudart cuda
    put "$LIB" cudart
    for value in "$SEPARATOR" . "/absent$SEPARATOR$LIB" '/absent;'; do
        for variable in CUDA_DYN_PATH VIRTUAL_ENV CONDA_PREFIX CUDA_HOME "$LOADER_PATH"; do
            export "$variable=$value"
        done
        [ -n "$EXE" ] || unset LD_LIBRARY_PATH # which counts as it does for a linked program
        probe add absolute . add absolute '' load cudart resident "$(file_of cudart)"
        has out 'cannot load' 'resident nothing'
        equal "$(grep -c 'not added' out)" 2
    done
    CUDA_DYN_CUDART_LIBRARY=./$(file_of cudart) probe load cudart load cuda
    has out 'cannot load the CUDA runtime' 'not an absolute path'
    lacks out "loaded $(file_of cuda)" 'loaded ./'
}

odd_values() {
    local odd='a%s%n*?[b] c' long
    [ -z "$EXE" ] || odd='a%s%n[b] c'
    put "$odd" cudart
    put 'a%s%nXY[b] c' cudart
    CUDA_DYN_PATH=$SEPARATOR$(at "$odd")/$SEPARATOR probe load cudart
    loaded "$odd" cudart
    put lib cudart
    # Cut at any length, these would still lead to the folder.
    printf -v long '%40000s' ''
    [ -z "$EXE" ] || long=${long:0:5000}
    CUDA_DYN_PATH=$(at lib)${long// //}x CUDA_HOME=$(at .)${long// //}x probe load cudart
    has out 'cannot load'
    [ -n "$EXE" ] || has out {CUDA_DYN_PATH,CUDA_HOME}': skipped, as it is too long'
    CUDA_DYN_PATH=$(at lib)$(printf '/%.0s' {1..5000})x probe load cudart
    has out 'cannot load'
}

added_folders() {
    mkdir -p app/bin
    cp "$PROGRAM" app/bin
    local PROGRAM=$PWD/app/bin/probe$EXE
    put app/lib cudart
    put app/bin/plugins fix
    probe load cudart add executable ../lib load cudart add module plugins load fix
    has out 'cannot load the CUDA runtime'
    loaded app/bin/../lib cudart
    loaded app/bin/plugins fix
}

failure_is_remembered() {
    put later cudart
    CUDA_DYN_CUDA_LIBRARY=$(at absent) CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at lib) \
        probe call move later lib call load cudart retry call
    equal "$(grep -c '^version 0, advice 35, has 0' out)" 2
    equal "$(grep -c "^cuda-dyn: lib/$(file_of cudart)" out)" 2
    has out 'version 77000, advice 0, has 1'
}

own_handle_and_report() {
    put own cudart
    put lib cudart nvrtc
    CUDA_DYN_PATH=$(at lib) probe use cudart "$(at "own/$(file_of cudart)")" \
        use cudart "$(at "lib/$(file_of cudart)")" load nvrtc load fix report
    equal "$(head -n 2 out | xargs)" 'used not used'
    has out "cudart: loaded, version 77.0, own/$(file_of cudart)" 'cuda: not loaded yet' \
        "nvrtc: loaded, version 77.2, lib/$(file_of nvrtc)" 'fix: cannot load the fixture'
}

one_installation() {
    local lt system=system/$LIB
    lt=$(file_of cublasLt)
    put "$system" cublas cublasLt
    put "venv/$WHEELS/cublas/$LIB" cublas
    put "venv/$WHEELS/other/$LIB" cublasLt
    put lone cublas
    export CUDA_HOME
    CUDA_HOME=$(at system)
    VIRTUAL_ENV=$(at venv) probe load cublas load cublaslt
    loaded "venv/$WHEELS/cublas/$LIB" cublas
    loaded "venv/$WHEELS/other/$LIB" cublasLt
    VIRTUAL_ENV=$(at venv) probe open "$(at "$system/$lt")" load cublas
    loaded "$system" cublas
    CUDA_DYN_PATH=$(at lone) probe load cublas
    loaded "$system" cublas
    CUDA_DYN_CUBLASLT_LIBRARY=$(at "$system/$lt") CUDA_DYN_PATH=$(at lone) probe load cublas load cublaslt
    loaded lone cublas
    loaded "$system" cublasLt
    rm "$system/$(file_of cublas)"
    VIRTUAL_ENV=$(at venv) probe open "$(at "$system/$lt")" load cublas
    has out 'cannot load cuBLAS' "would be bound to $system/$lt, of another installation"
}

unfit_cudnn() {
    local folders=(incomplete old beside-old good) folder
    for folder in "${folders[@]}"; do put "$folder" cudnn+; done
    rm "incomplete/$(file_of cudnn_adv)"
    cp "$FAKES"/for-76/* old
    put beside-old cublasLt:76
    CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at "${folders[@]}") probe load cudnn let-open cudnn "$(file_of cudnn_graph)"
    loaded good cudnn
    has out "incomplete: $(file_of cudnn_adv) is not beside it" 'built for CUDA 76' \
        "lies with beside-old/$(file_of cublasLt 76)" 'opened good/'
}

files_opened_later() {
    local ops lt builtins
    ops=$(file_of cudnn_ops) lt=$(file_of cublasLt) builtins=$(file_of nvrtc-builtins)
    put cudnn cudnn+
    put "home/$LIB" cudnn+ cublasLt nvrtc nvrtc-builtins
    export CUDA_HOME
    CUDA_HOME=$(at home)
    probe load nvrtc let-open nvrtc "$builtins"
    has out "opened home/$LIB/$builtins"
    CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at cudnn) probe load cudnn let-open cudnn "$ops" let-open cudnn "$lt" \
        let-open cudnn "$builtins" resident "$(at "home/$LIB/$(file_of cudnn_graph)")"
    has out "opened cudnn/$ops" "opened home/$LIB/$lt" "opened home/$LIB/$builtins"
    has out 'resident nothing'
    # Another installation's part would be found first.
    export "$LOADER_PATH=$(at "home/$LIB")"
    CUDA_DYN_PATH=$(at cudnn) probe load cudnn resident "$lt" let-open cudnn "$ops"
    has out "opened cudnn/$ops" 'resident nothing'
    probe load cudnn resident "$ops" let-open cudnn "$ops"
    has out 'resident nothing' "opened home/$LIB/$ops"
}

run_paths() {
    local name
    put cudnn cudnn+ cublasLt
    # shellcheck disable=SC2016
    for name in cudnn cudnn_graph; do
        link_library "cudnn/$(file_of "$name")" "$FAKES/fake.o" '-Wl,-rpath,$ORIGIN'
    done
    CUDA_DYN_PATH=$(at cudnn) probe load cudnn resident libcudnn_ops.so.77 resident libcublasLt.so.77 \
        let-open cudnn libcudnn_ops.so.77
    equal "$(grep -c 'resident nothing' out)" 2
    has out 'opened cudnn/libcudnn_ops.so.77'

    put app cudart
    put home/lib cudart
    local LDFLAGS=("-Wl,-rpath,$PWD/app")
    build probe
    CUDA_HOME=$(at home) probe load cudart
    loaded app cudart
}

dll_search() {
    local system=$WINEPREFIX/drive_c/windows/system32 programs="$WINEPREFIX/drive_c/Program Files"
    put app cuda cudart
    cp "$PROGRAM" app
    put "venv/$WHEELS/cu77/bin" cuda cublas cublasLt
    put path cuda cudart fix
    put directory fix
    put "$system" cuda
    put "$programs/NVIDIA GPU Computing Toolkit/CUDA/v77.9/bin" nvrtc
    put "$programs/NVIDIA GPU Computing Toolkit/CUDA/v77.10/bin/x64" nvrtc
    put "$programs/NVIDIA/CUDNN/v77.1/bin/77.0/x64" cudnn+
    PROGRAM=$PWD/app/probe.exe VIRTUAL_ENV=$(at venv) WINEPATH=$(at path) probe restrict \
        add-dll-directory "$(at directory)" load cuda load cudart load cublas load fix load nvrtc load cudnn
    rm -r "$system/nvcuda.dll" "$programs"/NVIDIA*
    loaded C:/windows/system32 cuda
    loaded app cudart
    loaded directory fix
    loaded "venv/$WHEELS/cu77/bin" cublas
    loaded 'C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v77.10/bin/x64' nvrtc
    loaded 'C:/Program Files/NVIDIA/CUDNN/v77.1/bin/77.0/x64' cudnn
}

windows_spellings() {
    local long
    long=$(printf 'a-folder-with-a-long-name-%s/' {1..12})bin
    put "$long" cublas cublasLt
    CUDA_DYN_PATH=\"$(at "$long")\" probe load cublas
    loaded "$long" cublas
    put nvidia/cublas/bin cublas
    put nvidia/other/bin cublasLt
    CUDA_DYN_PATH=Z:$PWD/nvidia/cublas/bin probe load cublas
    loaded nvidia/cublas/bin cublas
}

ANYWHERE=(order layouts named_file_has_no_fallback other_majors unusable_files stubs working_folder
    odd_values added_folders failure_is_remembered own_handle_and_report)
WITH_COMPANIONS=(one_installation unfit_cudnn files_opened_later)

test_gcc() { search_on gcc "${ANYWHERE[@]}" "${WITH_COMPANIONS[@]}" run_paths; }
test_sanitizers() { search_on asan "${ANYWHERE[@]}" "${WITH_COMPANIONS[@]}"; }
test_aarch64() {
    slow
    search_on aarch64 "${ANYWHERE[@]}" "${WITH_COMPANIONS[@]}"
}
test_musl() { search_on musl "${ANYWHERE[@]}"; }
test_windows() { search_on mingw "${ANYWHERE[@]}" "${WITH_COMPANIONS[@]}" dll_search windows_spellings; }

# The probe runs in a root folder that holds only itself and its C library.
test_system_folders() {
    need unshare chroot
    unshare -r chroot / true || skip "this user cannot change the root folder"
    on gcc
    build probe
    local file folder multiarch
    multiarch=$(gcc -print-multiarch)
    mkdir root
    cp "$PROGRAM" root
    for file in $(ldd "$PROGRAM" | grep -o '/[^ ]*'); do cp --parents "$file" root; done
    RUNNER=(unshare -r chroot root) PROGRAM=/probe
    local places=(/home/lib /usr/local/cuda/lib64 /usr/local/cuda-77.{10,9}/lib64 /opt/cuda/lib64
        "/usr/lib/$multiarch/nvidia/current" /usr/local/nvidia/lib64 /usr/lib/wsl/lib /run/opengl-driver/lib)
    for folder in "${places[@]}" /usr/local/cuda/{compat,lib64/stubs}; do put "root$folder" cuda; done
    for folder in "${places[@]}"; do
        CUDA_HOME=/home probe load cuda
        loaded "$folder" cuda
        rm "root$folder/libcuda.so.1"
    done
    probe load cuda
    has out 'cannot load the CUDA driver' '--gpus all' '/usr/lib/wsl/lib/libcuda.so.1: No such file'
    # The system's loader stops at a stub, and the search goes on.
    put root/usr/lib/wsl/lib cuda
    cp "$FAKES/stub/libcuda.so.1" root/usr/lib
    probe load cuda
    loaded /usr/lib/wsl/lib cuda
}

test_no_process_is_started() {
    need strace
    strace -o calls true || skip "strace cannot trace here"
    on gcc
    build probe
    RUNNER=(strace -f -o calls -e 'trace=process')
    probe load cudart load cudnn
    has out 'cannot load cuDNN'
    equal "$(grep -cE 'exec|fork|clone' calls)" 1
}

test_setgid_program_ignores_the_environment() {
    on gcc
    local group LDFLAGS=('-Wl,-rpath,lib')
    build probe
    group=$({ id -G | tr ' ' '\n'; [ "$(id -u)" != 0 ] || echo 65534; } | grep -vxm1 "$(id -g)") ||
        skip "this user has only one group"
    cp "$(command -v id)" id
    chgrp "$group" id probe
    chmod g+s id probe
    [ "$(./id -g)" = "$group" ] || skip "setgid has no effect in this folder"
    put lib cudart
    put added fix
    CUDA_DYN_LOG=1 CUDA_DYN_PATH=$(at lib) CUDA_HOME=$PWD CUDA_DYN_CUDART_LIBRARY=$(at lib/libcudart.so.77) \
        probe add executable lib load cudart add absolute "$(at added)" load fix
    has out 'not added' 'cannot load the CUDA runtime'
    lacks out 'cuda-dyn: '
    loaded added fix
}

test_doctor() {
    on gcc
    CUDA_DYN_CUDA_LIBRARY=$FAKES/libcuda.so.1 refuses 'the driver is too old for the toolkit' \
        "$CUDA_DYN" doctor --toolkit "$CACHE/toolkit/77"
    has refusal "cuda: loaded, version 11.1, $FAKES/libcuda.so.1" 'cudart: cannot load' \
        'GPU 0: Fake GPU 0, compute capability 8.6, 8192 MiB'
    CUDA_DYN_CUDA_LIBRARY=$FAKES/stub/libcuda.so.1 refuses 'CUDA is not usable' \
        "$CUDA_DYN" doctor --toolkit "$CACHE/toolkit/77"
    has refusal 'a stub, which serves only for linking'
}

own_major_is_preferred() {
    put old cudart:76
    put new cudart
    CUDA_DYN_PATH=$(at old new) probe call
    has out 'version 77000, advice 0, has 1' 'cudaMemAdvise was called'
}

# refuses_changed_function PROBE_COMMAND...
refuses_changed_function() {
    probe "$@" call
    has out 'version 76000, advice 302, has 0' 'cudaMemAdvise is not called in' 'which is version 76.0'
    lacks out 'was called'
}

other_major_is_accepted() {
    put old cudart:76
    cp "old/$(file_of cudart 76)" renamed.dll
    CUDA_DYN_PATH=$(at old) refuses_changed_function
    CUDA_DYN_CUDART_LIBRARY=$(at renamed.dll) refuses_changed_function
    refuses_changed_function use cudart "$(at renamed.dll)"
    probe load cudart
    has out "($(file_of cudart))" "($(file_of cudart 76))"
}

majors_are_never_mixed() {
    put lib cudart:76 cublas cublasLt fix
    export CUDA_DYN_PATH
    CUDA_DYN_PATH=$(at lib)
    probe load cublas load cudart use cudart "$(at "lib/$(file_of cudart 76)")"
    loaded lib cublas
    has out 'cannot load the CUDA runtime' 'already uses another major version' 'not used'
    probe load cudart load cublas load fix resident "$(file_of cublasLt)"
    loaded lib fix
    has out 'cannot load cuBLAS' 'resident nothing'
    put lib cublas:76 cublasLt:76
    probe load cudart load cublas
    loaded lib cublas 76
}

two_majors_on() {
    [ -d "$(other_toolkit 12.9)" ] || skip "the headers of CUDA 12.9 are not installed"
    on "$1"
    once old-toolkit renumber "$(other_toolkit 12.9)" 76
    use_pair two-majors --standalone --also-toolkit "$CACHE/old-toolkit/76"
    build probe
    each own_major_is_preferred other_major_is_accepted majors_are_never_mixed
}

test_two_majors() { two_majors_on asan; }
test_two_majors_on_windows() { two_majors_on mingw; }
