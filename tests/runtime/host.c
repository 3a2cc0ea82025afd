/* Loads two plugins. Only the first has the fixture in a folder beside it.
 * Usage: host own|shared FIRST SECOND */
#include "support.h"

#include "cuda_dyn.h"

static long long negate(void *plugin) {
    return FUNCTION(long long (*)(long long), find_symbol(plugin, "plugin_negate"))(5);
}

static void override(void *plugin) {
    FUNCTION(void (*)(void), find_symbol(plugin, "plugin_override"))();
}

static void with_own_copies(void *first, void *second) {
    EXPECT(fix_absent() == FIX_NO_LIBRARY);
    EXPECT(FUNCTION(int (*)(void), find_symbol(first, "plugin_add_folder"))());
    EXPECT(negate(first) == -5 && negate(second) == -5);
    EXPECT(fix_absent() == FIX_NO_LIBRARY);
    cuda_dyn_retry();
    override(first);
    EXPECT(negate(first) == 5 && negate(second) == -5 && fix_negate(5) == -5);
    EXPECT(!find_symbol(first, "fix_negate") && !find_symbol(first, "cuInit"));
    close_library(first);
    close_library(second);
    EXPECT(fix_negate(5) == -5 && fix_halve(5) == 2.5F);
}

static void with_shared_copy(void *first, void *second) {
    EXPECT(negate(second) == -5);
    override(first);
    EXPECT(negate(second) == 5 && fix_negate(5) == 5);
}

int main(int count, char **operands) {
    EXPECT(count == 4);
    void *first = open_library(operands[2]), *second = open_library(operands[3]);
    EXPECT(first && second);
    (SAME(operands[1], "own") ? with_own_copies : with_shared_copy)(first, second);
    return 0;
}
