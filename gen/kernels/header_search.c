/* The files that nvcc read are not all that its result depends on. A header that it sought in vain
 * counts too: one that __has_include tests, or one that would hide another by lying earlier on the
 * path. Running the preprocessor to find out would cost a good part of a compile.
 *
 * So we keep every name that a directive mentions and every folder that may have been searched, and
 * watch which of those pairs exist. That is more than the preprocessor tried, so it errs only
 * towards compiling again. Each folder is listed once, which keeps the many pairs cheap. */
#include "kernels/artifacts.h"

#include <glib/gstdio.h>

/* Adds each "name" and <name>. Those that are no header's do no harm. */
static void add_quoted(GPtrArray *names, const char *line, const char *end) {
    for (const char *at = line; at < end; at++) {
        const char *close = *at == '"' || *at == '<'
                                ? memchr(at + 1, *at == '<' ? '>' : '"', (size_t)(end - at - 1))
                                : NULL;
        if (close && close > at + 1)
            g_ptr_array_add(names, pool_copy(at + 1, (size_t)(close - at - 1)));
    }
}

static const char *end_of_directive(const char *at) {
    for (at += strcspn(at, "\n"); *at && (at[-1] == '\\' || (at[-1] == '\r' && at[-2] == '\\'));)
        at += 1 + strcspn(at + 1, "\n");
    return at;
}

static void add_names_in_directives(GPtrArray *names, const char *path) {
    g_autofree char *text = NULL;
    for (const char *at = g_file_get_contents(path, &text, NULL, NULL) ? text : "";
         (at = strchr(at, '#'));) {
        const char *line = at;
        at = end_of_directive(line);
        add_quoted(names, line, at);
    }
}

bool header_search_is_obscure(GPtrArray *files) {
    EACH(const char, path, files) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            g_regex_match_simple("(?<!define )__has_include(_next)?\\s*\\(\\s*\\w", text,
                                 G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

typedef struct {
    GPtrArray *list;
    GHashTable *members;
} Set;

static void add(const Set *set, const char *text) {
    if (g_hash_table_add(set->members, (char *)text))
        g_ptr_array_add(set->list, (char *)text);
}

/* A path is a folder and a name. If either is known, the other is learnt: the compiler's own
 * folders, and the names that macros gave to #include. */
static void split_path(const char *path, const Set *folders, const Set *names) {
    add(folders, folder_of(path));
    add(names, base_name(path));
    for (const char *at = path + 1; *at; at++) {
        const char *folder = G_IS_DIR_SEPARATOR(*at) ? pool_copy(path, (size_t)(at - path)) : NULL;
        if (folder && g_hash_table_contains(names->members, at + 1))
            add(folders, folder);
        else if (folder && g_hash_table_contains(folders->members, folder))
            add(names, at + 1);
    }
}

static char *size_and_time_of(const char *path) {
    GStatBuf file = {0};
    g_stat(path, &file);
    return pool_printf("%s %s", decimal(file.st_size), decimal(file.st_mtime));
}

/* GCC skips a file that equals one which said #pragma once, and leaves no line marker for it. */
static void add_twins(GPtrArray *inputs, const HeaderSearch *search) {
    GHashTable *paths = pool_names(), *looks = pool_names();
    EACH(const char, input, inputs) {
        g_hash_table_add(paths, normal_path(input));
        g_hash_table_add(looks, size_and_time_of(input));
    }
    GPtrArray *findable = header_search_repeat(search);
    EACH(char, path, findable)
        if (g_hash_table_add(paths, normal_path(path)) &&
            g_hash_table_contains(looks, size_and_time_of(path)))
            g_ptr_array_add(inputs, path);
}

HeaderSearch header_search_infer(GPtrArray *inputs, const Settings *settings) {
    HeaderSearch search = {pool_array(), pool_array()};
    Set names = {search.names, pool_names()}, folders = {search.folders, pool_names()};
    add(&folders, ".");                  /* for -include */
    add(&folders, "/usr/local/include"); /* searched, though often nothing comes from it */
    EACH(const char, folder, settings->search_dirs)
        add(&folders, replace_matches(folder, "(?<=.)/+$", ""));
    EACH(const char, folder, settings->host_search_dirs)
        add(&folders, folder);
    GPtrArray *quoted = pool_array();
    EACH(const char, macro, settings->macros)
        add_quoted(quoted, macro, macro + strlen(macro));
    EACH(const char, input, inputs)
        add_names_in_directives(quoted, input);
    EACH(const char, name, quoted)
        add(&names, name);
    EACH(const char, input, inputs)
        split_path(input, &folders, &names);
    add_twins(inputs, &search);
    return search;
}

/* In lower case, since some file systems ignore case. NULL if the folder cannot be listed. */
static GHashTable *listing_of(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    GHashTable *listing = entries ? pool_names() : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_hash_table_add(listing, pool_take(g_ascii_strdown(name, -1)));
    return listing;
}

GPtrArray *header_search_repeat(const HeaderSearch *search) {
    GPtrArray *found = pool_array(), *first_parts = pool_array();
    EACH(const char, name, search->names) {
        g_ptr_array_add(first_parts,
                        pool_take(g_ascii_strdown(name, (gssize)strcspn(name, "/\\"))));
        if (g_path_is_absolute(name) && g_file_test(name, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(found, (char *)name);
    }
    EACH(const char, folder, search->folders) {
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            continue;
        GHashTable *listing = listing_of(folder);
        EACH(const char, part, first_parts) {
            if (listing && *part != '.' && !g_hash_table_contains(listing, part))
                continue;
            const char *path =
                pool_printf("%s/%s", folder, (char *)search->names->pdata[part_index]);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                g_ptr_array_add(found, (char *)path);
        }
    }
    return found;
}
