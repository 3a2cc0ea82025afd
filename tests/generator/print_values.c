/* Prints the exact value of all that a header from random_header.c defines. That header, or its
 * standalone form, comes by -include. */
#include <stdio.h>

#define SHOW_CONSTANT(name)                                                                        \
    printf("%s %a %zu %zu\n", #name, (double)(name), sizeof(name), __alignof__(name));
#define SHOW_CALL(name) printf("%s %a %a\n", #name, name(0.1), name(-7));

int main(void) {
#ifdef CONSTANTS
    CONSTANTS(SHOW_CONSTANT)
    FUNCTIONS(SHOW_CALL)
    FUNCTION_MACROS(SHOW_CALL)
#endif
    return 0;
}
