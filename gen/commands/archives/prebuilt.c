#include "commands/archives/prebuilt.h"

#include "base/tokens.h"

/* Clang and ccache take their target from the name that they are called by. A -L changes nothing.
 */
static bool is_same_compiler(GPtrArray *words) {
    EACH(const char, word, words)
        if (word_index > 0 && !g_str_has_prefix(word, "-L"))
            return false;
    return is_one_of(base_name(words->pdata[0]), "cc gcc clang") &&
           same(resolve_path(words->pdata[0]), prebuilt_compiler);
}

GPtrArray *prebuilt_loader(const Toolchain *tools) {
    if (!tools->is_plain || !is_same_compiler(tools->compiler))
        return NULL;
    return archive_read((const char *)prebuilt_archive, prebuilt_size);
}
