# shellcheck shell=bash
# Large and hostile inputs.

describe_big() {
    describe_library big
}

refused_header() {
    describe_big
    refuses "$1" "$CUDA_DYN" generate --standalone --describe big.ini big.h
    [ ! -e cuda_dyn.h ]
}

repeat() {
    printf "%$2s" '' | tr ' ' "$1"
}

test_twenty_thousand_functions() {
    slow
    describe_big
    sh "$ROOT/tests/generator/big_header.sh" 20000 >big.h
    "$CUDA_DYN" generate --standalone --describe big.ini big.h
    equal "$(grep -c '^CUDA_DYN_FUNCTION(' cuda_dyn.c)" 20000
    cc -fsyntax-only cuda_dyn.h
    "$CUDA_DYN" generate --standalone --describe big.ini big.h --only big_19999
    cc -fsyntax-only cuda_dyn.h
}

test_endless_includes() {
    printf '#include "big.h"\n#include "big.h"\n' >big.h
    refused_header 'error: #include nested too deeply'
}

test_deep_nesting() {
    echo "int $(repeat '(' 5000)f$(repeat ')' 5000)(void);" >big.h
    refused_header 'big.h:1: error:'
    echo "int $(repeat '*' 1000)f(void);" >big.h
    refused_header 'nested more than 256 deep'
    { echo 'typedef int t0;'; seq 300 | awk '{ print "typedef t" $1 - 1 " t" $1 ";" }'; } >big.h
    refused_header 'nested more than 256 deep'
    echo "enum { A = $(repeat '~' 300000)1 };" >big.h
    refused_header 'error:'
}

test_include_without_end() {
    echo '#include "/dev/zero"' >big.h
    refused_header 'the limit. Look for a macro or an #include that expands without end'
}

test_binary_junk() {
    head -c 100000 "$CUDA_DYN" >big.h
    refused_header 'binary or UTF-16. Save it as UTF-8'
    head -c 100000 "$CUDA_DYN" | tr -d '\0' >big.h
    refused_header 'big.h:1: error:'
    [ "$(wc -l <refusal)" -le 12 ]
    rm big.h
    mkfifo big.h
    refused_header 'not a regular file'
}

test_macro_that_doubles_without_end_is_not_expanded() {
    describe_big
    {
        echo 'int f(void);'
        echo '#define M0 1'
        for i in $(seq 60); do echo "#define M$i (M$((i - 1)) + M$((i - 1)))"; done
    } >big.h
    "$CUDA_DYN" generate --standalone --describe big.ini big.h
    has cuda_dyn.h '#define M60 (M59 + M59)'
}

test_notes_stay_short_unless_verbose() {
    describe_big
    echo 'struct s;' >big.h
    seq 100 | awk '{ print "int print" $1 "(const char *, ...);\nint local" $1 "(struct s);" }' >>big.h
    "$CUDA_DYN" generate --describe big.ini big.h 2>notes
    has notes 'print5, print6 and 94 more (--verbose lists them)' '(and 87 more like it'
    lacks notes print100 local100
    "$CUDA_DYN" generate --describe big.ini big.h --verbose 2>notes
    has notes 'print99, print100' 'local100 is not bound'
    lacks notes ' more '
}

# doubling FIRST NEXT LAST: sixty lines, each of which names the one before it twice.
doubling() {
    echo "$1"
    for i in $(seq 60); do echo "$2" | sed "s/NEW/t$i/g; s/OLD/t$((i - 1))/g"; done
    echo "$3"
}

test_type_that_doubles_without_end_is_refused() {
    doubling 'typedef int t0;' 'typedef void (*NEW)(OLD, OLD *);' 'void f(t60);' >big.h
    refused_header 'over 4096 parts'
    doubling 'extern int t0;' 'extern _Atomic(typeof(OLD) (*)(typeof(OLD))) NEW;' 'void f(void);' >big.h
    refused_header 'over 4096 parts'
    doubling 'union t0 { int a; };' 'union NEW { union OLD a, b; };' 'void f(union t60 *);' >big.h
    refused_header 'over 65536 fields'
}
