#!/bin/sh
# Adds to the installation in BUILD/zip/NAME what the program needs from the PREFIXes that it was
# built with, and packs it as BUILD/NAME-windows.zip.
# Usage: zip.sh BUILD NAME OBJDUMP LLVM_PREFIX GLIB_PREFIX
set -eu
build=$1 name=$2 objdump=$3 llvm=$4 glib=$5
top=$build/zip/$name

# Copies a file of bin/, and the DLLs that it imports. Those in neither prefix come with Windows.
add() {
    for prefix in "$llvm" "$glib"; do
        if [ -e "$prefix/bin/$1" ] && [ ! -e "$top/bin/$1" ]; then
            cp "$prefix/bin/$1" "$top/bin"
            add_imports_of "$1"
        fi
    done
}

add_imports_of() {
    imports=$("$objdump" -p "$top/bin/$1")
    for dll in $(echo "$imports" | sed -n 's/.*DLL Name: \([^[:space:]]*\).*/\1/p'); do add "$dll"; done
}

add_imports_of cuda-dyn.exe
# GLib starts other programs through these.
add gspawn-win64-helper.exe
add gspawn-win64-helper-console.exe

for headers in "$llvm"/lib/clang/*/include; do
    place=$top/${headers#"$llvm"/}
    mkdir -p "$place"
    cp -RL "$headers/." "$place"
done

# The DLLs' terms must go with them. MSYS2 has a folder for each package.
for prefix in "$llvm" "$glib"; do
    for licenses in "$prefix/licenses" "$prefix/share/licenses"; do
        [ ! -d "$licenses" ] || cp -RL "$licenses" "$top/share"
    done
done

rm -f "$build/$name-windows.zip"
cd "$build/zip"
zip -qrX "../$name-windows.zip" "$name"
