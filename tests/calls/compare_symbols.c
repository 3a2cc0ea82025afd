/* Looks each name on stdin up through the loader and through dlsym, and counts those that exist. */
#include <dlfcn.h>
#include <stdio.h>

#include "cuda_dyn.h"

int main(void) {
    const cuda_dyn_library libraries[] = {CUDA_DYN_CUDART, CUDA_DYN_CUBLAS};
    char name[1000];
    int found = 0;
    while (scanf("%999s", name) == 1)
        for (int i = 0; i < 2; i++) {
            void *address = cuda_dyn_symbol(libraries[i], name);
            if (address != dlsym(dlopen(cuda_dyn_path(libraries[i]), RTLD_LAZY), name))
                return fprintf(stderr, "%s differs\n", name);
            found += address != NULL;
        }
    printf("%d\n", found);
    return 0;
}
