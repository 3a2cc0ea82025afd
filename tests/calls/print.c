#include <stdio.h>

#include "sample.h"

int main(void) {
    printf("%d %d\n", sample_number(), sample_picked());
    return 0;
}
