# shellcheck shell=bash
# The linters. `make lint` runs them alone.

lint() {
    local status=0
    "$ROOT/tests/lint" "$@" >findings 2>&1 || status=$?
    [ $status != 77 ] || skip "$(paste -sd ';' findings)"
    [ $status = 0 ] || fail "$(grep -E 'error|warning|\[SC' findings || cat findings)"
}

test_format() {
    lint format
}

test_shell() {
    lint shell
}

test_generator() {
    lint code gen
}

test_runtime() {
    lint code src
}

test_tests_and_examples() {
    lint code tests examples
}

test_faults_are_found() {
    mkdir -p copy/{src,tests}
    cp "$ROOT"/{Makefile,.clang-format,.clang-tidy} copy
    cp "$ROOT"/tests/{lint,lint_flags.sh,toolkits.sh} copy/tests
    echo 'int  f(int unused) { int *p = 0; return *p; }' >copy/src/bad.c
    printf '#ifdef _WIN32\n#warning only_on_windows\n#endif\n' >>copy/src/bad.c
    printf '#!/bin/sh\ncd x\n' >copy/src/bad
    ROOT=$PWD/copy lint code src/bad # no C there, so this only skips if a linter is missing
    ROOT=$PWD/copy lint format src/bad
    need shellcheck x86_64-w64-mingw32-gcc
    refuses SC2164 copy/tests/lint shell src
    refuses NullDereference copy/tests/lint code src
    has refusal unused-parameter only_on_windows
    if copy/tests/lint format src; then fail "bad layout passed"; fi
}
