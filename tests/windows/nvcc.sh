#!/usr/bin/env bash
# Runs the real nvcc, and leaves its preprocessed text as cl would: with CRLF, and with #line
# markers whose paths have a drive and backslashes. Usage: nvcc.sh NVCC ARGUMENT...
set -e
"$@"
for word; do
    [[ $word == --keep-dir=* ]] || continue
    sed -i -E '/^# [0-9]+ "\//{ s|"/|"z:/|; s|/|\\\\|g }; /" [0-9 ]*3/!s/^# ([0-9]+ ".*").*/#line \1/; s/$/\r/' "${word#*=}"/*.ii
done
