# shellcheck shell=bash
# What every test file can use. tests/run starts each test_* function in a shell of its own, with
# `set -e`, in an empty folder. See docs/architecture.md.
#
#   ROOT       the repository
#   CUDA_DYN   the generator
#   TOOLKIT    a CUDA 13 toolkit's top folder
#   CUDA_FLAGS an array of its include flags
#   PICKY      an array of the warnings that real projects use; PICKY_C has those for C too
#   CACHE      a folder that all tests of one run share

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# skip REASON
skip() {
    echo "$*" >"$SKIP_FILE"
    exit 0
}

# For the tests that would take `make test` past ten minutes on two cores.
slow() {
    [ -n "${SLOW_TESTS:-}" ] || skip "it is slow, so only make test-all runs it"
}

# need PROGRAM...
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# need_library FILE...: real libraries of the toolkit, which a headers-only one lacks.
need_library() {
    local file
    for file; do
        [ -e "$TOOLKIT_LIB/$file" ] || skip "the toolkit has no $file"
    done
}

need_nvcc() {
    [ -x "$TOOLKIT/bin/nvcc" ] || skip "the toolkit has no nvcc"
}

# describe_library NAME [LINES]: writes NAME.ini, for NAME.h and libNAME.so.
describe_library() {
    printf '[library]\nname = %s\nheaders = %s.h\n%b\n[linux]\nfile = lib%s.so\n' "$1" "$1" "${2:-}" "$1" >"$1.ini"
}

need_header() {
    cc "${CUDA_FLAGS[@]}" -E -xc - <<<"#include <$1>" >/dev/null 2>&1 || skip "the toolkit has no $1"
}

# has FILE TEXT...: the file holds each text.
has() {
    local file=$1 text
    shift
    for text; do
        grep -qF -- "$text" "$file" || fail "$file lacks '$text'; it holds: $(head -c 4000 "$file")"
    done
}

# lacks FILE TEXT...
lacks() {
    local file=$1 text
    shift
    [ -f "$file" ] || fail "$file does not exist"
    for text; do
        if grep -qF -- "$text" "$file"; then
            fail "$file holds '$text': $(grep -F -m3 -- "$text" "$file")"
        fi
    done
}

# equal ACTUAL EXPECTED
equal() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# refuses TEXT COMMAND...: the command exits with 1 and says TEXT. Its output is left in `refusal`.
refuses() {
    local text=$1 status=0
    shift
    "$@" >refusal 2>&1 || status=$?
    [ "$status" = 1 ] || fail "exit status $status from $*: $(head -c 4000 refusal)"
    has refusal "$text"
}

# once NAME COMMAND...: runs the command in $CACHE/NAME, unless a test of this run did so already.
once() {
    local folder=$CACHE/$1
    shift
    mkdir -p "$folder"
    (
        cd "$folder" || exit
        flock 9
        if [ ! -e .done ]; then
            "$@"
            touch .done
        fi
    ) 9>"$folder.lock"
}

generate() {
    "$CUDA_DYN" generate --toolkit "$TOOLKIT" "$@"
}

# default_pair: sets PAIR to a folder with the default cuda_dyn.h, cuda_dyn.c and cuda_dyn.o.
default_pair() {
    once default build_default_pair
    # shellcheck disable=SC2034
    PAIR=$CACHE/default
}

build_default_pair() {
    generate -o .
    cc -O2 -Wall -Wextra -Werror "${CUDA_FLAGS[@]}" -c cuda_dyn.c
}

# other_toolkit VERSION: prints the folder of that toolkit's headers (12.0, 12.9 or 13.2).
other_toolkit() {
    echo "$TOOLKITS/$1"
}

# include_flags TOOLKIT: prints its include flags, one a line.
include_flags() {
    local folder
    for folder in "$1"/include "$1"/targets/*/include "$1"/extras/CUPTI/include; do
        [ ! -d "$folder" ] || echo "-I$folder"
    done
}

mapfile -t CUDA_FLAGS < <(include_flags "$TOOLKIT")

PICKY=(-Wall -Wextra -Werror -Wcast-align -Wcast-qual -Wconversion -Wdouble-promotion -Wformat=2
    -Wmissing-declarations -Wredundant-decls -Wshadow -Wsign-conversion -Wswitch-default -Wundef
    -Wunused-macros -Wvla -Wwrite-strings)
PICKY_C=("${PICKY[@]}" -Wbad-function-cast -Wmissing-prototypes -Wnested-externs -Wstrict-prototypes)

# picky c|c++: sets AS to the flags that compile that language with those warnings.
# shellcheck disable=SC2034
picky() {
    AS=(-x "$1" "${PICKY[@]}")
    [ "$1" != c ] || AS=(-x c "${PICKY_C[@]}")
}
