#!/bin/sh
# Prints a C file with what gen/commands/archives/prebuilt.h declares.
# Usage: embed_archive.sh ARCHIVE COMPILER...
set -eu
bytes() {
    od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
}
echo '#include <stddef.h>'
echo 'const unsigned char prebuilt_archive[] = {'
bytes <"$1"
echo '0};'
echo 'const size_t prebuilt_size = sizeof prebuilt_archive - 1;'
echo 'const char prebuilt_compiler[] = {'
[ $# != 2 ] || realpath "$(command -v "$2")" | tr -d '\n' | bytes
echo '0};'
