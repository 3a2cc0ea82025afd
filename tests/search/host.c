/* Runs caller.c as a plugin, as Python runs an extension. Usage: host PLUGIN LIBRARY... */
#include "../runtime/support.h"

int main(int count, char **operands) {
#ifdef _WIN32
    wchar_t path[LONGEST_PATH];
    GetFullPathNameW(widen(operands[1]), LONGEST_PATH, path, NULL);
    void *plugin = LoadLibraryExW(
        path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
#else
    void *plugin = open_library(operands[1]);
#endif
    EXPECT(plugin != NULL);
    void *call = find_symbol(plugin, "call_libraries");
    return FUNCTION(int (*)(int, char **), call)(count - 2, operands + 2) != 0;
}
