# shellcheck shell=bash
# What the tests of installing and of build systems share.
# shellcheck source=tests/real/libraries.sh
. "$ROOT/tests/real/libraries.sh"

# shellcheck disable=SC2034
CONSUMERS=$ROOT/tests/consumers
export XDG_CACHE_HOME=$CACHE/home # where a switched link keeps its loader

# copy_checkout FOLDER: the repository without build/ and .git.
copy_checkout() {
    make -sC "$ROOT" dist BUILD="$CACHE/dist-$$"
    mkdir "$1"
    tar -xf "$CACHE/dist-$$"/*.tar.gz -C "$1" --strip-components=1
}

# make_repository FOLDER: a git repository of the working tree, whose branch is main.
make_repository() {
    copy_checkout "$1"
    git -C "$1" init -qb main
    git -C "$1" add -A
    git -C "$1" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm all
}

# make_around_generator ARGUMENT...: runs make in the checkout, but with the generator under test
# in a build folder of this run, so that nothing is compiled.
make_around_generator() {
    local build=$CACHE/build-$$
    mkdir -p "$build"
    cp -a "${CUDA_DYN%/*}"/{cuda-dyn,bin,libexec} "$build"
    make -sC "$ROOT" BUILD="$build" --assume-old="$build"/{cuda-dyn,libexec/cuda-dyn/generator} "$@"
}

install_and_move() {
    make_around_generator install PREFIX="$PWD/first place"
    mv "first place" "my préfix"
}

# installed: sets PREFIX to an installation, which has been moved, and makes it findable.
installed() {
    once installed install_and_move
    PREFIX="$CACHE/installed/my préfix"
    export PATH=$PREFIX/bin:$PATH PKG_CONFIG_PATH=$PREFIX/share/pkgconfig
}

# small_toolkit: sets SMALL_TOOLKIT to a toolkit of cuda.h alone, which the test may change.
small_toolkit() {
    SMALL_TOOLKIT="$PWD/my toolkit é"
    mkdir -p "$SMALL_TOOLKIT/include"
    cp "$(find "${CUDA_FLAGS[@]/#-I/}" -follow -maxdepth 1 -name cuda.h | sed -n 1p)" "$SMALL_TOOLKIT/include"
}

# with_driver COMPILER COMMAND...: runs the command with a driver of version 13042.
with_driver() {
    "$1" -shared -fPIC "$ROOT/tests/consumers/driver.c" -o driver.so
    CUDA_DYN_CUDA_LIBRARY=$PWD/driver.so "${@:2}"
}

without_driver() {
    CUDA_DYN_CUDA_LIBRARY=$PWD/absent.so "$@"
}

# app_works PROGRAM: it is tests/consumers/app.c, and goes through the loader.
app_works() {
    equal "$(with_driver cc "$1")" "status 0, driver 13042"
    equal "$(without_driver "$1")" "status 303, driver 0"
}

build_all_archives() {
    "$CUDA_DYN" archives --toolkit "$TOOLKIT" -I "$NVML_INCLUDE" "${MORE_FLAGS[@]}" -o "lazy dir"
}

# all_archives: sets LAZY to a folder with the archives of every library.
all_archives() {
    once archives build_all_archives
    # shellcheck disable=SC2034
    LAZY="$CACHE/archives/lazy dir"
}

# needs_no_cuda FILE...: the system's loader opens no CUDA library for them.
needs_no_cuda() {
    readelf -d "$@" | grep NEEDED >needed
    lacks needed libcu libnv
}
