/* Calls the libraries that its operands name, and knows nothing of the loader. It is built as a
 * program and, with -DPLUGIN, as a plugin for host.c. */
#include "../runtime/support.h"

#ifndef _WIN32
#include <unistd.h>
#endif

int cudaRuntimeGetVersion(int *version);
int cublasGetProperty(int property, int *value);
size_t cublasLtGetVersion(void);

EXPORTED int call_libraries(int count, char **names) {
    int value = 0, status = 0;
    for (int i = 0; i < count; i++)
        if (SAME(names[i], "cudart"))
            status |= cudaRuntimeGetVersion(&value);
        else if (SAME(names[i], "cublas"))
            status |= cublasGetProperty(0, &value);
#ifndef _WIN32
        else if (SAME(names[i], "cublaslt"))
            status |= !cublasLtGetVersion();
        else if (SAME(names[i], "cd"))
            status |= chdir(names[++i]);
        else
            putenv(names[i]);
#endif
    return status;
}

#ifndef PLUGIN
int main(int count, char **operands) {
    return call_libraries(count - 1, operands + 1) != 0;
}
#endif
