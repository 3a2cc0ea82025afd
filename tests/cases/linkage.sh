# shellcheck shell=bash
# A described library's names are bound as a linker binds them, and each header has one library.

# describe NAME LINE...
describe() {
    printf '%s\n' '[linux]' "file = lib$1.so.1" '[library]' "name = $1" "${@:2}" >"$1.ini"
}

# build_own SOURCE [VERSION-SCRIPT]: writes lib/libown.so.1.
build_own() {
    mkdir -p lib
    echo "${2:-{ global: *; \};}" >own.map
    cc -w -fno-builtin -shared -fPIC -xc - -Wl,-soname,libown.so.1,--version-script=own.map -o lib/libown.so.1 <<<"$1"
}

generate_own() {
    LIBRARY_PATH=$PWD/lib "$CUDA_DYN" generate --describe own.ini -I. "$@" 2>notes
}

TWO_VERSIONS='int old_scale(int x) { return x * 10; } int new_scale(int x) { return x * 1000; }
    int old_limit = 1, new_limit = 2;
    __asm__(".symver old_scale, own_scale@OWN_1\n.symver new_scale, own_scale@@OWN_2");
    __asm__(".symver old_limit, own_limit@OWN_1\n.symver new_limit, own_limit@@OWN_2");'
TWO_NODES='OWN_1 { global: own_*; local: *; }; OWN_2 { global: own_*; } OWN_1;'

test_an_upgrade_of_the_library_keeps_the_linked_versions() {
    describe own 'headers = own.h'
    echo 'int own_scale(int), own_planned(void); extern int own_limit, own_setting;' >own.h
    local first='int own_scale(int x) { return x * 10; } int own_limit = 1;'
    build_own "$first" 'OWN_1 { global: *; };'
    generate_own --depfile inputs
    has notes 'lib/libown.so.1 does not export' own_planned own_setting
    has inputs lib/libown.so.1
    cat >app.c <<'END'
#include "cuda_dyn.h"
#include <stdio.h>
int own_setting = 7;
static int mine(int x) { return -x; }
static void *lookup(void *context, const char *symbol) { return printf("%s ", symbol), context; }
int main(int count, char **arguments) {
    if (count > 1)
        return cuda_dyn_use_lookup(CUDA_DYN_OWN, lookup, mine), own_scale(1) != -1;
    printf("%d %d %d ", own_scale(1), CUDA_DYN_REAL(own_scale)(2), own_limit);
    CUDA_DYN_OVERRIDE(own_scale, mine);
    printf("%d", own_scale(1));
}
END
    cc -I. app.c cuda_dyn.c -o app
    export LD_LIBRARY_PATH=$PWD/lib
    equal "$(./app) $(./app lookup)" '10 20 1 -1 own_scale '
    build_own "$TWO_VERSIONS" "$TWO_NODES"
    equal "$(./app)" '10 20 1 -1'
    build_own "$first"
    equal "$(./app)" '10 20 1 -1'
    truncate -s 2000 lib/libown.so.1
    refuses 'libown.so.1 is damaged' "$CUDA_DYN" generate --describe own.ini -I.
}

test_a_header_picks_a_version() {
    describe own 'headers = own.h' 'version = OWN_MAJOR'
    build_own "$TWO_VERSIONS" "$TWO_NODES"
    cat >own.h <<'END'
#define OWN_MAJOR 1
#define OWN_PIN(name, symbol) __asm__(".symver " #name "," #symbol "@OWN_1")
int own_scale(int), own_scale_v1(int);
#ifdef OWN_OLD
OWN_PIN(own_scale, own_scale);
#else
OWN_PIN(own_scale_v1, own_scale);
#define OWN_BOTH (own_scale(1) + own_scale_v1(1))
#endif
END
    local way define mode stubs expression expected
    for way in '-DOWN_OLD -v -O0 own_scale(1) 10' '-DOWN_NEW -v -DCUDA_DYN_PORTABLE OWN_BOTH 1010' \
        '-DOWN_OLD --standalone -O0 own_scale(1) 10' '-DOWN_NEW --standalone -O0 OWN_BOTH 1010'; do
        read -r define mode stubs expression expected <<<"$way"
        generate_own "$define" "$mode"
        printf '#include "cuda_dyn.h"\nint main(void) { return %s != %s; }\n' "$expression" "$expected" >app.c
        cc -I. "$define" "$stubs" app.c cuda_dyn.c -o app
        LD_LIBRARY_PATH=$PWD/lib ./app
    done
}

test_the_c_library_keeps_its_names() {
    describe own 'headers = own.h'
    build_own 'int own_run(void) { return 1; } int rand(void) { return 4; } char *getenv(char *x) { return 0; }'
    cat >own.h <<'END'
#include <stddef.h>
extern size_t strlen(const char *);
extern char *getenv(const char *), **environ;
extern void *dlopen(const char *, int);
extern double cbrt(double);
int own_run(void), rand(void), getpid(void);
static inline size_t own_length(const char *text) { return strlen(text); }
#include <stdio.h>
int fclose(FILE *);
END
    echo '#include "cuda_dyn.h"
        int main(int one, char **arguments) {
            return own_run() != 1 || rand() != 4 || getpid() < 1 || !*environ || cbrt(one) != 1 ||
                   own_length(*arguments) != 5;
        }' >app.c
    local mode
    for mode in --verbose --standalone; do
        generate_own "$mode"
        has notes "strlen is not bound: it is the C library's" 'getenv is not bound' 'environ is not bound'
        cc -Wall -Werror -I. app.c cuda_dyn.c -lm -o app
        CUDA_DYN_PATH=$PWD/lib ./app
    done
}

test_each_header_has_one_library() {
    mkdir ext
    printf '#ifndef OWN_H\n#define OWN_H\ntypedef struct { int x; } own_handle;\nint own_run(void);\n#endif\n' >own.h
    echo 'int ext_run(own_handle);' >ext.h
    echo 'int ext_more(void);' >ext/own.h
    describe own 'headers = own.h' 'files = *.h'
    describe ext 'headers = own.h, ext.h'
    refuses 'own.h belongs to own too, by own.ini' "$CUDA_DYN" generate --describe own.ini --describe ext.ini -I.
    has refusal 'ext.ini: error: [library] headers' include-first
    describe ext 'headers = ext.h, ext/own.h' 'include-first = own.h'
    "$CUDA_DYN" generate --describe ext.ini --describe own.ini -I.
    has cuda_dyn.c '(own, own_run,' '(ext, ext_run,' '(ext, ext_more,'
    local mode
    for mode in --verbose --standalone; do
        "$CUDA_DYN" generate --describe ext.ini -I. "$mode" 2>notes
        lacks cuda_dyn.c own_run
        cc -fsyntax-only -I. -include cuda_dyn.h own.h
    done

    describe own 'headers = cuda.h, own.h'
    refuses 'cuda.h belongs to cuda too' generate --describe own.ini -I.
    describe driver 'headers = cuda.h'
    generate --describe driver.ini
    has cuda_dyn.c '(driver, cuInit,'
}
