# shellcheck shell=bash

# again_at_exit JOBS NAME FILE: runs the job in main and again from an early atexit handler. That
# gives what it does with FILE loaded at the start, as for a linked program, or else a status.
again_at_exit() {
    local linked=0 lazy=0
    AGAIN_AT_EXIT=1 timeout -s KILL 20 env LD_PRELOAD="$3" "$1" "$2" >linked 2>&1 || linked=$?
    AGAIN_AT_EXIT=1 timeout -s KILL 20 "$1" "$2" >lazy 2>&1 || lazy=$?
    if [ "$lazy" = "$linked" ] && cmp -s linked lazy; then
        echo "$2: as when linked, exit status $lazy"
    elif [ "$lazy" -le 1 ] && { [ "$linked" != 0 ] || grep -qE 'has shut down|cudaErrorCudartUnloading' lazy; }; then
        echo "$2: a status"
    else
        echo "$2: linked gives $linked: $(cat linked); the loader gives $lazy: $(cat lazy)" >&2
        return 1
    fi
}

# only_at_exit JOBS NAME FILE: the same, but main only loads the library. A second run can crash
# when linked too, which hides a fault in the first.
only_at_exit() {
    local number=0 # LIBRARIES is in the order of their numbers
    while [ "${LIBRARIES[number]}" != "$2" ]; do number=$((number + 1)); done
    LOAD_ONLY=$number again_at_exit "$@"
}
