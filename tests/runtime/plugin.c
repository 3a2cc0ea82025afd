/* A module that calls the fixture, through a copy of the loader or a shared one. */
#include "cuda_dyn.h"

static long long unchanged(long long value) {
    return value;
}

long long plugin_negate(long long value) {
    return fix_negate(value);
}

void plugin_override(void) {
    CUDA_DYN_OVERRIDE(fix_negate, unchanged);
}

int plugin_add_folder(void) {
    return cuda_dyn_add_folder("private", CUDA_DYN_FROM_MODULE);
}
