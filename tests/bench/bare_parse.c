/* The floor for generating: libclang parses a header, and nothing is done with it. */
#include <clang-c/Index.h>

int main(int argc, char **argv) {
    if (argc < 2)
        return 2;
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit = clang_parseTranslationUnit(
        index, argv[1], (const char *const *)argv + 2, argc - 2, NULL, 0, 0);
    int failed = !unit || clang_getNumDiagnostics(unit) > 0;
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return failed;
}
