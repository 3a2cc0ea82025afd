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

test_includes() {
    lint includes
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

# linted_tree FILE LINE...: lints a small sound tree, with these lines added to one file.
linted_tree() {
    rm -rf copy
    mkdir -p copy/{tests,gen/{base,model,scan,resolve,emit},src/{os,search,dispatch}}
    cp "$ROOT"/Makefile copy
    cp "$ROOT"/tests/{lint,lint_flags.sh,lint_includes.awk,toolkits.sh} copy/tests
    touch copy/{gen/base/text,gen/emit/emit,gen/emit/stubs,src/os/os,src/search/search,src/dispatch/dispatch}.h
    echo '#include <clang-c/Index.h>' >copy/gen/scan/parse.h
    echo '#include "scan/parse.h"' >copy/gen/scan/view.h
    printf '#include "%s.h"\n' base/text os/os search/search >copy/gen/resolve/probe.c
    printf '#include "emit/stubs.h"\nvoid first(void) {\n    second();\n}\n' >copy/gen/emit/emit.c
    printf 'void second(void) {\n    puts("first()"); /* first() */\n}\n' >copy/gen/emit/stubs.c
    mkdir -p "copy/${1%/*}"
    printf '%s\n' "${@:2}" >>"copy/$1"
    copy/tests/lint includes
}

test_wrong_dependencies_are_found() {
    linted_tree gen/emit/stubs.c '#include "base/text.h"'
    refuses 'scan.c:1: error: gen/scan may not include gen/emit/emit.h' linted_tree gen/scan/scan.c '#include "emit/emit.h"'
    refuses 'may not include' linted_tree gen/scan/scan.c '#include <emit/emit.h>'
    refuses 'is not a path from gen/' linted_tree gen/scan/scan.c '#include "../emit/emit.h"'
    refuses 'may not include gen/scan' linted_tree gen/model/model.c '#include "scan/view.h"'
    refuses 'may not include src/dispatch' linted_tree gen/emit/emit.c '#include "dispatch/dispatch.h"'
    refuses 'may not include src/search' linted_tree src/os/linux.c '#include "search/search.h"'
    refuses 'is not a path from src/' linted_tree src/search/search.c '#include "base/text.h"'
    refuses 'gen/new has no place' linted_tree gen/new/new.c ''
    refuses 'include each other' linted_tree gen/emit/stubs.c '#include "emit/emit.h"'
    refuses 'call each other' linted_tree gen/emit/stubs.c 'void third(void) {' '    first();' '}'
    refuses 'probe.c: error: only scan folders may see libclang' linted_tree gen/resolve/probe.c '#include "scan/view.h"'
}
