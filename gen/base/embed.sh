#!/bin/sh
# Prints a C file that builds other files into the generator.
# Usage: embed.sh files FILE...              for embedded_text()
#        embed.sh loader ARCHIVE COMPILER... for toolchain_prebuilt_loader()
set -eu

# array DECLARATION: the standard input, and a zero after it.
array() {
    echo "${1}[] = {"
    od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
}

files() {
    echo '#include "base/template.h"'
    number=0
    for file; do
        array "static const unsigned char file$number" <"$file"
        number=$((number + 1))
    done
    echo 'const Embedded embedded_files[] = {'
    number=0
    for file; do
        echo "{\"$file\", (const char *)file$number},"
        number=$((number + 1))
    done
    echo '{NULL, NULL}};'
}

loader() {
    echo '#include <stddef.h>'
    array 'const unsigned char prebuilt_archive' <"$1"
    echo 'const size_t prebuilt_size = sizeof prebuilt_archive - 1;'
    { [ $# != 2 ] || realpath "$(command -v "$2")"; } | tr -d '\n' | array 'const char prebuilt_compiler'
}

"$@"
