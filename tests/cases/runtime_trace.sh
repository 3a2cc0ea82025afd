# shellcheck shell=bash
# Tracing, as in docs/c-api.md.
# shellcheck source=tests/runtime/harness.sh
. "$ROOT/tests/runtime/harness.sh"

text() {
    run
    has out 'bytesize=2048) = CUDA_ERROR_OUT_OF_MEMORY (' \
        'cuMemFree(dptr=0xd000) = CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND' \
        'cublasGetProperty(type=MINOR_VERSION, value=0x' 'func=NULL, gridDim={1 2 3}' \
        'fix_skip(text=0x10, count=1) = 0x11' 'fix_halve(value=-3) = -1.5' 'fix_negate(value=7) = -7' \
        'fix_swap(floats={8 bytes}) = {8 bytes}' 'value=-4) ('
    equal "$(grep -cE '^cuda-dyn: \[[0-9]+\] .* \([0-9]+\.[0-9]{3} us\)$' out)" 9
}

filter() {
    CUDA_DYN_TRACE='fix_h?lve,*Alloc_v2,cublas*' run
    equal "$(grep -oE '\w+\(' out | xargs)" 'cuMemAlloc( cublasGetProperty( fix_halve('
    CUDA_DYN_TRACE=0 run
    equal "$(cat out)" ''
}

handler() {
    run handler
    has out '0 cuMemFree cuMemFree_v2(dptr=0xd000) CUDA_ERROR_'
    lacks out 'cuda-dyn:' 'fix_negate(value=1)'
    equal "$(wc -l <out)" 9
}

json() {
    export CUDA_DYN_TRACE_JSON
    CUDA_DYN_TRACE_JSON=$(at trace.json)
    run threads
    equal "$(jq -c '[length, (map(.tid) | unique | length)]' trace.json)" '[160,16]'
    EXIT=$([ -n "$EXE" ] && echo 9 || echo 137) run crash
    equal "$(jq -c '[length, (.[6] | .name, .ph, .args.arguments, .args.result, .dur >= 0)]' trace.json)" \
        '[9,"fix_negate","X","value=7","-7",true]'
    CUDA_DYN_TRACE_JSON=$(at absent/trace.json) run
    equal "$(grep -c 'cannot write the trace to absent/trace.json' out)" 1
    has out 'fix_negate(value=7)'
}

json_and_fork() {
    CUDA_DYN_TRACE_JSON=trace.json run fork
    equal "$(jq length trace.json)" 1401
    equal "$(jq length trace.json.* | uniq -c | xargs)" '21 10'
}

trace_on() {
    need jq
    on "$1" -DCUDA_DYN_TRACE
    build traced
    put lib cuda cublas cublasLt fix
    export CUDA_DYN_PATH
    CUDA_DYN_PATH=$(at lib)
    each text filter handler json "${@:2}"
}

test_gcc() { trace_on gcc json_and_fork; }
test_sanitizers() { trace_on asan; }
test_tsan() { trace_on tsan; }
test_mingw() { trace_on mingw; }
test_msvc_branch() { trace_on msvc; }

test_no_trace_code_without_the_flag() {
    on gcc -DCUDA_DYN_PORTABLE
    build_loader
    has "$LOADER" fix_negate
    lacks "$LOADER" CUDA_DYN_TRACE cuda_dyn_os_now bytesize
}
