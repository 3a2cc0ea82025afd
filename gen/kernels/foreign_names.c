#include "kernels/foreign_names.h"

#include "base/template.h"
#include "kernels/helpers.h"

GPtrArray *listed_names(const char *path) {
    return array_split(replace_matches(embedded_text(path), "#.*", ""), " \n");
}

bool is_of_the_c_library(const char *name) {
    static GHashTable *names;
    if (!names) {
        names = pool_names();
        GPtrArray *words = listed_names("templates/kernels_c_library.in");
        EACH(char, word, words)
            g_hash_table_add(names, word);
    }
    return g_hash_table_contains(names, name);
}

bool is_of_the_loader(const char *name, const char *loader) {
    const char *renamed = template_rename(name, loader), *own = pool_printf("%s_dyn_", loader);
    if (g_ascii_strncasecmp(renamed, own, strlen(own)) != 0)
        return false;
    const char *word = pool_printf("\\b(cuda_dyn|CUDA_DYN)_%s\\b", renamed + strlen(own));
    for (const Embedded *file = embedded_files; file->path; file++)
        if (g_regex_match_simple(word, file->text, G_REGEX_RAW, 0))
            return true;
    return false;
}
