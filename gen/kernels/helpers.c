#include "kernels/helpers.h"

const char *digest_of(const char *bytes, size_t size) {
    return pool_take(g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)bytes, size));
}

const char *replace_matches(const char *text, const char *pattern, const char *by) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return pool_take(g_regex_replace(regex, text, -1, 0, by, 0, NULL));
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void sort_paths(GPtrArray *paths) {
    g_ptr_array_sort(paths, compare_paths);
}
