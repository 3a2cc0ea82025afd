# shellcheck shell=bash
# make demo, and what tests/setup does on a machine that lacks things. apt, sudo and micromamba's
# download are stand-ins here.
# shellcheck source=tests/consumers/lib.sh
. "$ROOT/tests/consumers/lib.sh"

test_quickstart_falls_back_to_the_cpu() {
    without_driver "$ROOT/examples/quickstart.sh" "$PWD/out é" >output 2>errors
    has output "Computed on the CPU" "65536 of 65536 results are right"
    has errors "cuInit(0) failed: CUDA_ERROR_SHARED_OBJECT_INIT_FAILED" absent.so
}

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# A checkout, and a PATH of the basic programs alone.
bare_machine() {
    local program
    copy_checkout checkout
    mkdir bin
    for program in bash cat chmod dirname env mkdir mv rm sed sha256sum sort tail true uname uniq; do
        ln -s "$(type -P $program)" bin
    done
}

setup() {
    PATH=$PWD/bin TOOLKIT='' CUDA_DYN=true checkout/tests/setup "$@"
}

# shellcheck disable=SC2016
test_only_missing_packages_are_installed() {
    bare_machine
    setup packages demo >output
    has output "There is no apt-get" libclang-dev

    stand_in id 'echo 1000'
    stand_in apt-get 'echo "$*" >>apt.log'
    stand_in apt-cache 'case $2 in
        libclang-) printf "libclang-%s-dev\n" 9 21 rt-21 19 ;;
        wine64) echo "Candidate: 8.0" ;;
        esac'
    stand_in dpkg-query 'case $3 in jq | wine64 | clang-tidy-14 | libclang-21-dev) ;; *) echo installed ;; esac'
    setup packages demo
    [ ! -e apt.log ] || fail "apt-get ran with nothing missing"
    refuses "As root, run: apt-get install libclang-21-dev wine64 jq" setup packages test

    stand_in sudo 'echo "$1" >>sudo.log; exec "$@"'
    setup packages test
    has apt.log update "--no-install-recommends libclang-21-dev wine64 jq"
    equal "$(sort -u sudo.log)" env
}

test_micromamba_is_checked_before_it_runs() {
    need curl
    bare_machine
    ln -s "$(type -P curl)" bin
    export MICROMAMBA_MIRROR=file://$PWD/mirror
    refuses "cannot download micromamba" setup toolkits demo

    local script=checkout/tests/setup.d/conda.sh release
    release=mirror/$(sed -n 's/^MICROMAMBA_VERSION=//p' $script)
    mkdir -p "$release"
    printf '#!/bin/sh\necho "$*" >>conda.log\nmkdir -p checkout/build/toolkits/13.0\n' |
        tee "$release"/micromamba-linux-{64,aarch64} >program
    refuses "SHA-256 is not" setup toolkits demo
    [ ! -e conda.log ] || fail "the wrong download was run"

    sed -Ei "s/=[0-9a-f]{64}\$/=$(sha256sum <program | cut -c-64)/" $script
    setup toolkits demo
    setup toolkits demo
    equal "$(wc -l <conda.log)" 1
    has conda.log "--override-channels --channel conda-forge" cuda-cudart-dev
}
