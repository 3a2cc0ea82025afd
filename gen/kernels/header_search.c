#include "kernels/header_search.h"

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

/* Sources share hundreds of headers, so each is read once. */
static GPtrArray *names_in_directives(const char *path) {
    static GHashTable *by_file;
    by_file = by_file ? by_file : pool_names();
    GPtrArray *names = g_hash_table_lookup(by_file, path);
    if (names)
        return names;
    g_hash_table_insert(by_file, (char *)path, names = pool_array());
    g_autofree char *text = NULL;
    for (const char *at = g_file_get_contents(path, &text, NULL, NULL) ? text : "";
         (at = strchr(at, '#'));) {
        const char *line = at;
        at = end_of_directive(line);
        add_quoted(names, line, at);
    }
    return names;
}

bool header_search_is_obscure(const char *path) {
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple("(?<!define )__has_include(_next)?\\s*\\(\\s*\\w", text,
                                G_REGEX_RAW, 0);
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
static void add_twins(Artifact *artifact) {
    GHashTable *paths = pool_names(), *looks = pool_names();
    EACH(const char, input, artifact->inputs) {
        g_hash_table_add(paths, pool_take(g_canonicalize_filename(input, NULL)));
        g_hash_table_add(looks, size_and_time_of(input));
    }
    GPtrArray *findable = header_search_repeat(artifact);
    EACH(char, path, findable)
        if (g_hash_table_add(paths, pool_take(g_canonicalize_filename(path, NULL))) &&
            g_hash_table_contains(looks, size_and_time_of(path)))
            g_ptr_array_add(artifact->inputs, path);
}

void header_search_record(Artifact *artifact, const Settings *settings) {
    Set folders = {artifact->header_folders = pool_array(), pool_names()};
    Set names = {artifact->header_names = pool_array(), pool_names()};
    add(&folders, ".");                  /* for -include */
    add(&folders, "/usr/local/include"); /* searched, though often nothing comes from it */
    EACH(const char, folder, settings->search_dirs)
        add(&folders, replace_matches(folder, "(?<=.)/+$", ""));
    EACH(const char, folder, settings->host_search_dirs)
        add(&folders, folder);
    GPtrArray *quoted = pool_array();
    EACH(const char, macro, settings->macros)
        add_quoted(quoted, macro, macro + strlen(macro));
    EACH(const char, input, artifact->inputs)
        g_ptr_array_extend(quoted, names_in_directives(input), NULL, NULL);
    EACH(const char, name, quoted)
        add(&names, name);
    EACH(const char, input, artifact->inputs)
        split_path(input, &folders, &names);
    add_twins(artifact);
}

/* In lower case, since some file systems ignore case. NULL if the folder cannot be listed. */
static GHashTable *listing_of(const char *folder) {
    static GHashTable *by_version;
    by_version = by_version ? by_version : pool_names();
    char *version = pool_printf("%" G_GINT64_FORMAT " %s", change_time(folder), folder);
    GHashTable *listing = g_hash_table_lookup(by_version, version);
    g_autoptr(GDir) entries = listing ? NULL : g_dir_open(folder, 0, NULL);
    if (entries)
        g_hash_table_insert(by_version, version, listing = pool_names());
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_hash_table_add(listing, pool_take(g_ascii_strdown(name, -1)));
    return listing;
}

GPtrArray *header_search_repeat(const Artifact *artifact) {
    GPtrArray *found = pool_array(), *first_steps = pool_array();
    EACH(const char, name, artifact->header_names) {
        g_ptr_array_add(first_steps,
                        pool_take(g_ascii_strdown(name, (gssize)strcspn(name, "/\\"))));
        if (g_path_is_absolute(name) && g_file_test(name, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(found, (char *)name);
    }
    EACH(const char, folder, artifact->header_folders) {
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            continue;
        GHashTable *listing = listing_of(folder);
        EACH(const char, step, first_steps) {
            if (listing && *step != '.' && !g_hash_table_contains(listing, step))
                continue;
            const char *path =
                pool_printf("%s/%s", folder, (char *)artifact->header_names->pdata[step_index]);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                g_ptr_array_add(found, (char *)path);
        }
    }
    return found;
}
