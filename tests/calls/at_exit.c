/* Calls the library from a handler that is older than the library's loading, and from a newer one.
 */
#include <stdio.h>
#include <stdlib.h>

#include "sample.h"

static void use(void) {
    printf("%d ", sample_use_global());
}

int main(void) {
    atexit(use);
    use();
    atexit(use);
    return 0;
}
