#include "base/template.h"

static const char *loader = "cuda";

void set_loader_prefix(const char *prefix) {
    loader = prefix;
}

/* Our names begin a word, or follow a %s of a format, or end one of our longer names. */
static char *renamed(const char *text) {
    static GRegex *lower, *upper;
    if (!lower) {
        lower =
            g_regex_new("(\\b|(?<=%s)|(?<=_DYN_KNOWS_)|(?<=_loaders_named_))cuda(?=_dyn(\\b|_))",
                        G_REGEX_RAW, 0, NULL);
        upper = g_regex_new("(\\b|(?<=%s)|(?<=-D))CUDA(?=_DYN_)", G_REGEX_RAW, 0, NULL);
    }
    g_autofree char *half = g_regex_replace_literal(lower, text, -1, 0, loader, 0, NULL);
    g_autofree char *capitals = g_ascii_strup(loader, -1);
    return pool_take(g_regex_replace_literal(upper, half, -1, 0, capitals, 0, NULL));
}

const char *prefixed(const char *text) {
    static GHashTable *known;
    if (same(loader, "cuda"))
        return text;
    known = known ? known : pool_names();
    if (!g_hash_table_contains(known, text))
        g_hash_table_insert(known, (char *)text, renamed(text));
    return g_hash_table_lookup(known, text);
}

static const char *part_of(const char *text, const char *name) {
    const char *heading = pool_printf("\n==== %s\n", name), *start = strstr(text, heading);
    if (!start)
        fail("no template has the part '%s'.", name);
    start += strlen(heading);
    const char *end = strstr(start, "\n==== ");
    return end ? pool_copy(start, (size_t)(end - start)) : start;
}

const char *embedded_text(const char *path) {
    const char *part = strchr(path, '#');
    const char *name = part ? pool_copy(path, (size_t)(part - path)) : path;
    for (const Embedded *file = embedded_files; file->path; file++)
        if (same(file->path, name))
            return prefixed(part ? part_of(file->text, part + 1) : file->text);
    fail("%s was not built into this program. Rebuild it with make.", path);
}

char *template_fill(const char *path, ...) {
    GHashTable *texts = pool_names();
    const char *at = embedded_text(path);
    size_t size = strlen(at);
    va_list arguments;
    va_start(arguments, path);
    for (char *marker; (marker = va_arg(arguments, char *));) {
        char *text = va_arg(arguments, char *);
        g_hash_table_insert(texts, marker, text);
        size += strlen(text);
    }
    va_end(arguments);

    GString *out = g_string_truncate(g_string_set_size(pool_string(), size), 0);
    for (const char *open; (open = strchr(at, '@'));) {
        const char *close = strchr(open + 1, '@');
        const char *marker = close ? pool_copy(open + 1, (size_t)(close - open - 1)) : NULL;
        const char *text = marker ? g_hash_table_lookup(texts, marker) : NULL;
        if (!text)
            fail("%s has a marker that nothing fills: %.20s", path, open);
        g_string_append_len(out, at, open - at);
        g_string_append(out, text);
        at = close + 1;
        if (*at == '\n' && g_str_has_suffix(out->str + MAX(out->len, 1) - 1, "\n"))
            at++;
    }
    return g_string_append(out, at)->str;
}

static bool is_for_source_only(const char *line) {
    static const char *const starts[] = {"#include \"", "#pragma once", "/* clang-format"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (strncmp(line, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

char *template_fold(const char *paths) {
    GString *out = pool_string();
    GPtrArray *files = array_split(paths, " ");
    EACH(const char, path, files) {
        append(out, out->len ? "\n" : "", "/* ---- ", path, " ---- */\n\n", NULL);
        for (const char *line = embedded_text(path), *end; (end = strchr(line, '\n'));
             line = end + 1) {
            bool second_blank = line == end && out->len > 1 && out->str[out->len - 2] == '\n';
            if (!is_for_source_only(line) && !second_blank)
                g_string_append_len(out, line, end + 1 - line);
        }
    }
    return out->str;
}
