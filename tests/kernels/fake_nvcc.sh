#!/usr/bin/env bash
# Stands in for nvcc. It logs each compile to ./calls, and "compiles" a source by copying it.
# A source that holds FAIL fails, and one that holds HANG starts a child and waits for it.
set -eu
case $1 in
--version) exec echo "Cuda compilation tools, release ${FAKE_RELEASE:-13.0}, V" ;;
--list-gpu-code) exec printf 'sm_%s\n' 75 80 86 90 100 110 103 120 ;;
esac
folders=()
for word; do
    case $word in
    -I*) folders+=("$word") ;;
    -*) ;;
    *.cu) source=$word ;;
    *) product=$word ;;
    esac
done
echo "$source" >>calls
if grep -q HANG "$source"; then
    sleep 100 &
    echo "$$ $!" >hanging
    wait
elif grep -q FAIL "$source"; then
    while grep -q BESIDE "$source" && [ ! -s hanging ]; do sleep 0.05; done
    echo "$source(1): error: no good"
    exit 2
fi
cpp "${folders[@]}" "$source" >"${product%/*}/source.cpp1.ii"
cat "${product%/*}/source.cpp1.ii" >"$product"
if grep -q EDIT "$source"; then echo '// saved again' >>"$source"; fi
