#include "base/text.h"

GPtrArray *array_of(char **vector) {
    GPtrArray *array = pool_array();
    for (; vector && *vector; vector++)
        g_ptr_array_add(array, *vector);
    return array;
}

GPtrArray *array_of_one(const void *item) {
    return array_of((char *[]){(char *)item, NULL});
}

GPtrArray *array_split(const char *text, const char *separators) {
    return array_of(pool_own(g_strsplit_set(text, separators, -1), (GDestroyNotify)g_strfreev));
}

bool array_has(GPtrArray *strings, const char *text) {
    return g_ptr_array_find_with_equal_func(strings, text, g_str_equal, NULL);
}

void array_add_once(GPtrArray *strings, const char *text) {
    if (!array_has(strings, text))
        g_ptr_array_add(strings, (char *)text);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void array_sort(GPtrArray *strings) {
    g_ptr_array_sort(strings, compare_strings);
}

char *array_join(GPtrArray *strings, const char *separator) {
    GString *joined = pool_string();
    EACH(const char, text, strings)
        g_string_append_printf(joined, "%s%s", text_index ? separator : "", text);
    return joined->str;
}

bool glob_matches(const char *glob, const char *text) {
    size_t plain = strcspn(glob, "*?"); /* which settles most, without compiling the glob */
    return glob[plain] ? strncmp(glob, text, plain) == 0 && g_pattern_match_simple(glob, text)
                       : strcmp(glob, text) == 0;
}

bool any_glob_matches(GPtrArray *globs, const char *text) {
    EACH(const char, glob, globs)
        if (glob_matches(glob, text))
            return true;
    return false;
}

char *replace_all(const char *text, const char *old, const char *replacement) {
    char **pieces = g_strsplit(text, old, -1);
    char *joined = g_strjoinv(replacement, pieces);
    g_strfreev(pieces);
    return pool_take(joined);
}

const char *replace_matches(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return pool_take(g_regex_replace(regex, text, -1, 0, replacement, 0, NULL));
}

const char *digest_of(const char *bytes, size_t size) {
    return pool_take(g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)bytes, size));
}

const char *digest_of_text(const char *text) {
    return digest_of(text, strlen(text));
}

const char *objection_to_lower_name(const char *name) {
    if (g_regex_match_simple("^[a-z][a-z0-9_]*$", name, G_REGEX_DOLLAR_ENDONLY, 0))
        return NULL;
    return pool_printf("'%s' will not do. Begin with a letter, and use lower-case letters, "
                       "digits and _.",
                       name);
}

/* "??" could begin a trigraph. */
char *c_literal(const char *text) {
    char *escaped = pool_take(g_strescape(text, NULL));
    return pool_printf("\"%s\"",
                       strstr(escaped, "??") ? replace_all(escaped, "?", "\\?") : escaped);
}

const char *json_string(const char *text) {
    GString *out = g_string_append_c(pool_string(), '"');
    for (const char *at = pool_take(g_utf8_make_valid(text, -1)); *at; at++)
        g_string_append_printf(
            out, (unsigned char)*at < ' ' || strchr("\"\\", *at) ? "\\u%04x" : "%c", *at);
    return g_string_append_c(out, '"')->str;
}

void append(GString *out, ...) {
    va_list texts;
    va_start(texts, out);
    for (const char *text; (text = va_arg(texts, const char *));)
        g_string_append(out, text);
    va_end(texts);
}

char *decimal(int64_t value) {
    return pool_printf("%" G_GINT64_FORMAT, (gint64)value);
}
