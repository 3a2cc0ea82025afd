# shellcheck shell=bash
# `cuda-dyn check`, on small files that only have the names of CUDA's.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

check() { "$CUDA_DYN" check "$@"; }

# library PATH SOURCE [FLAG...]
library() {
    mkdir -p "$(dirname "$1")"
    cc -shared -fPIC -xc - -xnone -Wl,--no-as-needed "-Wl,-soname,${1##*/}" "${@:3}" -o "$1" <<<"$2"
}

CALLER='int cuInit(unsigned); int start(void) { return cuInit(0); }'
DRIVER='int cuInit(unsigned flags) { return (int)flags; }'

# program PATH FLAG...
program() {
    cc -xc - -xnone -Wl,--no-as-needed,--allow-shlib-undefined "${@:2}" -o "$1" <<<'int main(void) { return 0; }'
}

# shellcheck disable=SC2016
test_names_the_chain_to_a_cuda_library() {
    library cuda/libcuda.so.1 "$DRIVER"
    library "my tree/lib/libinner.so" "$CALLER" cuda/libcuda.so.1
    library "my tree/lib/libouter.so" "" "my tree/lib/libinner.so"
    program "my tree/app" "my tree/lib/libouter.so" -Wl,--disable-new-dtags,-rpath,'$ORIGIN/lib'
    refuses "my tree/app -> libouter.so -> libinner.so -> libcuda.so.1: needs CUDA" check "my tree/app"

    # With no run path, a library is looked for among the files that are checked.
    program "my tree/app" "my tree/lib/libouter.so"
    check "my tree/app" 2>said
    has said "libouter.so was not found"
    refuses "app -> libouter.so -> libinner.so -> libcuda.so.1" check "my tree"

    local name
    for name in libcudnn_ops.so.9 libcudart-0123abcd.so.12.4.1 libnppig.so.13 libnvinfer.so.10; do
        library "cuda/$name" ""
        program app "cuda/$name"
        refuses "app -> $name" check app
    done
    for name in libcurl.so.4 libcups.so.2 libcuda_helpers.so libnvme.so.1; do
        library "other/$name" ""
        program app "other/$name"
        check app
    done
}

test_symbol_needs_a_supplier() {
    library tree/libplugin.so "$CALLER"
    refuses "libplugin.so: nothing supplies cuInit" check tree
    program tree/app tree/libplugin.so
    refuses "app -> libplugin.so: nothing supplies cuInit" check tree
    echo "$DRIVER" >driver.c
    program tree/app driver.c tree/libplugin.so
    check tree
    library libweak.so "__attribute__((weak)) $CALLER int cuserid(char *); int f(void) { return cuserid(0); }"
    check libweak.so
}

test_lists_what_is_lazy_and_passes_over_what_is_bundled() {
    need_library libcudart.so.13
    all_archives
    mkdir tree
    cc "${CUDA_FLAGS[@]}" "$CONSUMERS/ways_to_link/runtime.c" "-L$LAZY" -lcudart -o tree/app
    strip tree/app
    cp "$TOOLKIT_LIB/libcudart.so.13" tree
    objcopy --only-keep-debug tree/app tree/app.debug
    cc -c -xc - -o tree/left.o <<<"$CALLER"
    echo "MZ is where this text starts" >tree/notes
    ln -s . tree/loop
    ln -s absent tree/dangling
    check tree >said
    has said "tree/app: lazy:" libcudart.so.13 libcuda.so.1 "tree/libcudart.so.13: is one of CUDA's own"
    lacks said libcublas
}

test_wheel_is_unpacked_and_nothing_is_run() {
    need python3
    mkdir tmp dist
    export TMPDIR=$PWD/tmp
    library cuda/libcuda.so.1 "$DRIVER"
    library pkg/ext.so '__attribute__((constructor)) void f(void) { __builtin_trap(); }'
    python3 -m zipfile -c dist/good.whl pkg
    library pkg/gpu.so "$CALLER" cuda/libcuda.so.1
    python3 -m zipfile -c "dist/bäd one.whl" pkg
    echo 'open("imported", "w")' >zipfile.py
    check dist/good.whl
    refuses "dist/bäd one.whl/pkg/gpu.so -> libcuda.so.1" check dist
    head -c 300 dist/good.whl >cut.whl
    refuses "cannot unpack cut.whl" check cut.whl
    [ ! -e imported ] || fail "Python imported a file of the working folder"
    equal "$(ls tmp)" ""
}

test_windows_files() {
    need x86_64-w64-mingw32-gcc
    mkdir vendor dist
    x86_64-w64-mingw32-gcc -shared -xc - -o nvcuda.dll <<<'int cuInit(int flags) { return flags; }'
    x86_64-w64-mingw32-gcc -shared -xc - -xnone nvcuda.dll -o vendor/Vendor.dll <<<'int cuInit(int); int f(void) { return cuInit(0); }'
    x86_64-w64-mingw32-gcc -xc - -xnone vendor/Vendor.dll -o dist/app.exe <<<'int f(void); int main(void) { return f(); }'
    check 'dist/*.exe' 2>notes
    equal "$(cat notes)" "cuda-dyn: note: Vendor.dll was not found, and so is not checked. PATH can name its folder."
    PATH=$PATH:$PWD/vendor refuses "dist/app.exe -> Vendor.dll -> nvcuda.dll" check dist
    generate --libs cuda --used-by vendor/Vendor.dll
    has cuda_dyn.c '(cuda, cuInit,'
    lacks cuda_dyn.c '(cuda, cuMemAlloc'
}

test_bad_input_is_an_error() {
    refuses "check needs a program" check
    refuses "absent does not exist" check absent
    echo text >notes
    refuses "notes is no 64-bit program" check notes
    program app
    mkdir tree
    local size
    for size in 10 100 2000 $(($(stat -c %s app) - 1)); do
        head -c "$size" app >tree/app
        refuses "tree/app is damaged or cut short" check tree
    done
}

test_no_damage_crashes_it() {
    need x86_64-w64-mingw32-gcc
    program app
    x86_64-w64-mingw32-gcc -s -xc - -o app.exe <<<'int main(void) { return 0; }'
    local file round status
    RANDOM=1
    for file in app app.exe; do
        for round in {1..40}; do
            cp $file damaged
            printf '\377\377\377\177' | dd of=damaged bs=1 seek=$((RANDOM % 250 * 4)) conv=notrunc status=none
            status=0
            check damaged >said 2>&1 || status=$?
            [ $status -le 1 ] || fail "round $round of $file ended with $status"
        done
    done
}
