# shellcheck shell=bash

# again_at_exit JOBS NAME FILE: runs the job in main and again from an early atexit handler. That
# gives what it does with FILE loaded at the start, as for a linked program, or else a status.
again_at_exit() {
    local linked=0 lazy=0
    AGAIN_AT_EXIT=1 LD_PRELOAD=$3 "$1" "$2" >linked 2>&1 || linked=$?
    AGAIN_AT_EXIT=1 "$1" "$2" >lazy 2>&1 || lazy=$?
    if [ "$lazy" = "$linked" ] && cmp -s linked lazy; then
        echo "$2: as when linked, exit status $lazy"
    elif [ "$lazy" -le 1 ] && { [ "$linked" != 0 ] || grep -q 'has shut down' lazy; }; then
        echo "$2: a status"
    else
        echo "$2: linked gives $linked: $(cat linked); the loader gives $lazy: $(cat lazy)" >&2
        return 1
    fi
}
