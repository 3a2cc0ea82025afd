#include "support.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime.h"

static void say(const char *where, const char *kind, const char *format, va_list arguments) {
    char *text = g_strdup_vprintf(format, arguments);
    fflush(stdout);
    fprintf(stderr, "%s: %s: %s\n", where, kind, text);
    g_free(text);
}

/* _Exit, since libclang may be at work on another thread. */
void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("cuda-dyn", "error", format, arguments);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

void fail_at(const char *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(where, "error", format, arguments);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("cuda-dyn", "note", format, arguments);
    va_end(arguments);
}

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

enum { POOL_BLOCK = 256 * 1024 };

static GArray *owned;
static char *block;
static size_t block_left;

void *pool_own(void *object, GDestroyNotify destroy) {
    if (!owned)
        owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    Owned entry = {object, destroy};
    g_array_append_val(owned, entry);
    return object;
}

void *pool_alloc(size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > POOL_BLOCK / 16)
        return pool_own(g_malloc0(size), g_free);
    if (size > block_left || !block) {
        block = pool_own(g_malloc0(POOL_BLOCK), g_free);
        block_left = POOL_BLOCK;
    }
    block_left -= size;
    block += size;
    return block - size;
}

char *pool_take(char *text) {
    return pool_own(text, g_free);
}

char *pool_copy(const char *text, size_t length) {
    return memcpy(pool_alloc(length + 1), text, length);
}

char *pool_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pool_take(text);
}

GPtrArray *pool_array(void) {
    return pool_own(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

static void free_string(void *string) {
    g_string_free(string, TRUE);
}

GString *pool_string(void) {
    return pool_own(g_string_new(NULL), free_string);
}

GHashTable *pool_names(void) {
    return pool_own(g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}

GHashTable *pool_pointers(void) {
    return pool_own(g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

void pool_release(void) {
    if (!owned)
        return;
    for (guint i = owned->len; i-- > 0;)
        g_array_index(owned, Owned, i).destroy(g_array_index(owned, Owned, i).object);
    g_array_free(g_steal_pointer(&owned), TRUE);
    block = NULL;
}

GPtrArray *array_of(char **vector) {
    GPtrArray *array = pool_array();
    for (; vector && *vector; vector++)
        g_ptr_array_add(array, *vector);
    return array;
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

char *array_join(GPtrArray *strings, const char *separator) {
    GString *joined = pool_string();
    EACH(const char, text, strings)
        g_string_append_printf(joined, "%s%s", text_index ? separator : "", text);
    return joined->str;
}

bool any_glob_matches(GPtrArray *globs, const char *text) {
    EACH(const char, glob, globs)
        if (cuda_dyn_matches(glob, text))
            return true;
    return false;
}

char *replace_all(const char *text, const char *old, const char *replacement) {
    char **pieces = g_strsplit(text, old, -1);
    char *joined = g_strjoinv(replacement, pieces);
    g_strfreev(pieces);
    return pool_take(joined);
}

const char *objection_to_lower_name(const char *name) {
    if (g_regex_match_simple("^[a-z][a-z0-9_]*$", name, G_REGEX_DOLLAR_ENDONLY, 0))
        return NULL;
    return pool_printf("'%s' will not do. Begin with a letter, and use lower-case letters, "
                       "digits and _.",
                       name);
}

/* Edit distance, blind to case. Longer names are compared by their beginning. */
static unsigned distance(const char *a, const char *b) {
    enum { LONGEST = 128 };
    unsigned row[LONGEST + 1], length = MIN(strlen(b), LONGEST);
    for (unsigned j = 0; j <= length; j++)
        row[j] = j;
    for (unsigned i = 0; a[i] && i < LONGEST; i++) {
        unsigned diagonal = row[0]++;
        for (unsigned j = 1; j <= length; j++) {
            unsigned change = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(change, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *suggestion(const char *wrong, GPtrArray *names) {
    const char *best = NULL;
    unsigned least = G_MAXUINT;
    EACH(const char, name, names) {
        unsigned edits = distance(wrong, name);
        if (edits < least) {
            least = edits;
            best = name;
        }
    }
    return best ? pool_printf(" Did you mean '%s'?", best) : "";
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
    for (const char *text; (text = va_arg(texts, const char *));) {
        size_t length = strlen(text);
        if (out->len + length >= out->allocated_len) {
            g_string_append_len(out, text, (gssize)length);
        } else { /* what GLib itself inlines from version 2.76 */
            memcpy(out->str + out->len, text, length + 1);
            out->len += length;
        }
    }
    va_end(texts);
}

char *decimal(int64_t value) {
    char digits[24], *at = digits + sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--at = '-';
    return pool_copy(at, (size_t)(digits + sizeof digits - at));
}

char *read_input(const char *path, const char *what, unsigned limit_mib, size_t *size) {
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        fail("cannot read %s %s: %s. Check its path.", what, path, g_strerror(errno));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        fail("%s %s is not a regular file. Name a file.", what, path);
    if (status.st_size > (gint64)limit_mib << 20)
        fail("%s %s is over the limit of %u MiB. Check that it is the file you meant.", what, path,
             limit_mib);
    char *contents = NULL;
    GError *error = NULL;
    if (!g_file_get_contents(path, &contents, size, &error))
        fail("cannot read %s: %s", what, error->message);
    return pool_take(contents);
}

char *read_text_input(const char *path, const char *what, unsigned limit_mib) {
    size_t size = 0;
    char *text = read_input(path, what, limit_mib, &size);
    if (memchr(text, '\0', size))
        fail_at(pool_printf("%s:1", path), "this %s is binary or UTF-16. Save it as UTF-8 text.",
                what);
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}

const char *folder_of(const char *path) {
    return pool_take(g_path_get_dirname(path));
}

const char *base_name(const char *path) {
    return pool_take(g_path_get_basename(path));
}

const char *resolve_path(const char *path) {
    const char *absolute =
        g_path_is_absolute(path)
            ? path
            : pool_take(g_build_filename(pool_take(g_get_current_dir()), path, NULL));
    char *real = cuda_dyn_os_real_path(absolute);
    return real ? pool_own(real, free) : NULL;
}

static int collect(void *paths, const char *path) {
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, pool_copy(path, strlen(path)));
    return 0;
}

GPtrArray *glob_under(const char *base, const char *pattern) {
    GPtrArray *paths = pool_array();
    cuda_dyn_walk(base, pattern, collect, paths);
    return paths;
}

const char *embedded_text(const char *path) {
    for (const Embedded *file = embedded_files; file->path; file++)
        if (same(file->path, path))
            return file->text;
    fail("%s was not built into this program. Rebuild it with make.", path);
}
