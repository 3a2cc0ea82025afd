#!/bin/sh
# Prints a header of COUNT functions, with a struct, an enum, a rename and a constant for each ten.
awk -v count="$1" 'BEGIN {
    for (i = 0; i < count; i++) {
        t = i - i % 10
        if (i == t) {
            printf "typedef enum { BIG_A%d, BIG_B%d } big_e%d;\n", i, i, i
            printf "typedef struct big_s%d { struct big_s%d *next; big_e%d kind; } big_t%d;\n", i, (i + 10) % count, i, i
            printf "#define BIG_LIMIT%d (%d + BIG_B%d)\n#define big_name%d big_%d\n", i, i, i, i, i
        }
        printf "int big_%d(big_t%d *object, big_e%d kind, const char *name, double scale);\n", i, t, t
    }
}'
