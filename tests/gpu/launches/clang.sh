# shellcheck shell=bash
# compile_with_clang TOOLKIT SOURCE OBJECT: takes clang's steps one by one, since its driver refuses
# a toolkit that is newer than itself.
compile_with_clang() {
    local clang=(clang++ -xcuda -nocudainc -nocudalib --cuda-gpu-arch=sm_75 -w -O1
        -Xclang -target-sdk-version=11.0)
    "${clang[@]}" --cuda-device-only -Xclang -target-feature -Xclang +ptx63 -S "$2" -o "$3.ptx"
    "$1/bin/nvcc" -arch=compute_75 -fatbin "$3.ptx" -o "$3.fatbin"
    "${clang[@]}" --cuda-host-only -Xclang -fcuda-include-gpubinary -Xclang "$3.fatbin" -fPIC \
        -c "$2" -o "$3"
}
