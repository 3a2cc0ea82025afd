#!/usr/bin/env bash
# As NAME.exe.sh, runs NAME.exe.command for bridge.c, with the paths of Windows made this machine's.
# Usage: NAME.exe.sh ID ARGUMENT...
self=${0%.sh}
answer=$self.$1
shift
mapfile -t command <"$self.command"
for word; do
    word=${word//\\//}
    word=${word/Z:\///}
    command+=("${word/C:\//$WINEPREFIX/drive_c/}")
done
printf '%s\n' "$*" >>"$self.calls"
TMPDIR=/tmp "${command[@]}" >"$answer.out" 2>"$answer.err"
echo $(($? > 0)) >"$answer.done"
mv "$answer.done" "$answer.status"
