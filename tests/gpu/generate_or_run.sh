# shellcheck shell=bash
# Ends a script that has the functions generate and run: calls the one that $1 names, in the folder $2.
case ${1:-} in
generate | run)
    mkdir -p "${2:?name a folder}"
    cd "$2" || exit
    "$1"
    ;;
*)
    echo "Usage: $0 generate|run DIR" >&2
    exit 1
    ;;
esac
