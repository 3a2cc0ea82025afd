#include "description.h"

#include "runtime.h"
#include "tokens.h"

enum { FORMAT = 1, LIMIT_MIB = 1 };

static const struct {
    const char *group;
    const char *keys;
} known_keys[] = {
    {"library", "format name title kind headers files version version-header version-call "
                "version-follows stub-status needs opens neighbour prefix-variables variant-macro "
                "unless-macro keep-macros constants-from loads overloaded "
                "undeprecate-macro since-headers address-types install install-headers"},
    {"status", "type names functions except success missing-library missing-function "
               "name-functions text-functions"},
    {"linux", "file parts preloads build-call build-major"},
    {"windows", "file parts preloads build-call build-major"},
    {"cxx", NULL}, /* the keys of these two are header names */
    {"cxx-shortcuts", NULL},
};

static GPtrArray *split(const char *text, const char *separators) {
    GPtrArray *items = pool_array();
    GPtrArray *pieces = array_split(text, separators);
    EACH(char, piece, pieces)
        if (*g_strstrip(piece))
            g_ptr_array_add(items, piece);
    return items;
}

void description_fail(const Description *self, const char *group, const char *key,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_take(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    fail_at(self->path, "[%s] %s: %s", group, key, text);
}

/* Not g_key_file_get_string, which rejects the backslashes of Windows paths. */
const char *description_value(const Description *self, const char *group, const char *key) {
    char *value = g_key_file_get_value(self->keys, group, key, NULL);
    return value ? g_strstrip(pool_take(value)) : NULL;
}

GPtrArray *description_list(const Description *self, const char *group, const char *key) {
    const char *value = description_value(self, group, key);
    return split(value ? value : "", ",;");
}

const char *description_system_group(const Description *self, const char *system, int major,
                                     const char *key) {
    const char *versioned = pool_printf("%s %d", system, major);
    return g_key_file_has_key(self->keys, versioned, key, NULL) ? versioned : system;
}

const char *description_kind(const Description *self) {
    const char *kind = description_value(self, "library", "kind");
    return kind ? kind : "system";
}

static const char *match_path_end(GPtrArray *globs, const char *path) {
    EACH(const char, glob, globs) {
        const char *start = path + strlen(path);
        for (const char *slash = glob; slash; slash = strchr(slash + 1, '/')) {
            start -= start > path;
            while (start > path && !G_IS_DIR_SEPARATOR(start[-1]))
                start--;
        }
        if (cuda_dyn_matches(glob, start))
            return glob;
    }
    return NULL;
}

const char *description_header_at(const Description *self, const char *path) {
    return match_path_end(self->headers, path);
}

bool description_owns(const Description *self, const char *path) {
    return match_path_end(self->headers, path) || match_path_end(self->files, path);
}

const Description *description_named(GPtrArray *descriptions, const char *name) {
    EACH(Description, description, descriptions)
        if (g_ascii_strcasecmp(description->name, name) == 0)
            return description;
    return NULL;
}

/* The keys that a group may hold, or NULL for any. */
static GPtrArray *keys_of_group(const char *where, const char *group) {
    GPtrArray *groups = pool_array();
    bool versioned = g_regex_match_simple("^(linux|windows) (0|[1-9][0-9]*)$", group, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(known_keys); i++) {
        if (versioned ? g_str_has_prefix(group, known_keys[i].group)
                      : same(group, known_keys[i].group))
            return known_keys[i].keys ? split(known_keys[i].keys, " ") : NULL;
        g_ptr_array_add(groups, (char *)known_keys[i].group);
    }
    fail_at(where, "[%s] is not a group of a description.%s", group, suggestion(group, groups));
}

/* GKeyFile gives no line numbers, and lets a repeated key win silently. */
static void check_lines(const char *path, const char *text) {
    GHashTable *seen = pool_names();
    GPtrArray *keys = NULL;
    const char *group = NULL;
    char **lines = pool_own(g_strsplit(text, "\n", -1), (GDestroyNotify)g_strfreev);
    for (int number = 1; lines[number - 1]; number++) {
        char *line = g_strstrip(lines[number - 1]), *equals = strchr(line, '=');
        if (!*line || *line == '#')
            continue;
        const char *where = pool_printf("%s:%d", path, number);
        if (!g_utf8_validate(line, -1, NULL))
            fail_at(where, "this line is not UTF-8. Save the file as UTF-8.");
        if (strstr(line, "\xc2\xa0"))
            fail_at(where, "this line holds a no-break space. Type a plain one.");
        if (*line == '[' && g_str_has_suffix(line, "]")) {
            group = pool_copy(line + 1, strlen(line) - 2);
            keys = keys_of_group(where, group);
            continue;
        }
        if (!equals)
            fail_at(where,
                    "'%.80s' is not [group], key = value or a comment. Comments begin with #.",
                    line);
        const char *key = g_strstrip(pool_copy(line, (size_t)(equals - line)));
        if (!group)
            fail_at(where, "%s comes before any group. Begin the file with [library].", key);
        if (keys && !array_has(keys, key))
            fail_at(where, "[%s] %s: no such key.%s", group, key, suggestion(key, keys));
        if (!g_hash_table_add(seen, pool_printf("[%s] %s", group, key)))
            fail_at(where, "[%s] %s: given twice. Keep one; a list takes commas.", group, key);
    }
}

static const char *required(const Description *self, const char *group, const char *key,
                            const char *example) {
    const char *value = description_value(self, group, key);
    if (!value || !*value)
        description_fail(self, group, key, "is missing. Add a line such as '%s = %s'.", key,
                         example);
    return value;
}

static void check_pattern(const Description *self, const char *group, const char *key,
                          const char *pattern, const char *remedy) {
    GPtrArray *values = description_list(self, group, key);
    EACH(const char, value, values)
        if (!g_regex_match_simple(pattern, value, 0, 0))
            description_fail(self, group, key, "'%s' will not do. %s", value, remedy);
}

/* CUDA_DYN_<NAME> must not be a name that a program's source or the kernels' runtime sees.
 * cuda_dyn.c does not define it, so the loader's inner names may change without refusing any. */
static bool is_taken(const char *upper_name) {
    const char *pattern = pool_printf("CUDA_DYN_%s\\b", upper_name);
    GPtrArray *seen = array_split("include/* templates/*.h.in src/platform.h src/launch.c", " ");
    for (const Embedded *file = embedded_files; file->path; file++)
        if (any_glob_matches(seen, file->path) && g_regex_match_simple(pattern, file->text, 0, 0))
            return true;
    return is_one_of(upper_name, "PORTABLE TRACE SHARED");
}

static void check_values(const Description *self) {
    static const char *const identifier = "^[A-Za-z_][A-Za-z0-9_]*$";
    const char *objection = objection_to_lower_name(self->name);
    if (objection)
        description_fail(self, "library", "name", "%s", objection);
    if (is_taken(self->upper_name))
        description_fail(self, "library", "name", "the loader uses CUDA_DYN_%s. Choose another.",
                         self->upper_name);
    check_pattern(self, "library", "kind", "^(system|toolkit|driver)$",
                  "Use system, toolkit or driver.");
    static const char *const header_keys[] = {"headers", "version-header"};
    for (size_t i = 0; i < G_N_ELEMENTS(header_keys); i++)
        check_pattern(self, "library", header_keys[i], "^[^/<>\"*?\\\\:][^<>\"*?\\\\:]*$",
                      "Write it as in #include, without the brackets, and pass its folder by -I.");
    static const char *const name_keys[] = {"variant-macro", "undeprecate-macro",
                                            "prefix-variables", "unless-macro"};
    for (size_t i = 0; i < G_N_ELEMENTS(name_keys); i++)
        check_pattern(self, "library", name_keys[i], identifier, "Use a C identifier.");
    static const char *const glob_keys[] = {"names", "functions", "except"};
    for (size_t i = 0; i < G_N_ELEMENTS(glob_keys); i++)
        check_pattern(self, "status", glob_keys[i], "^[A-Za-z0-9_*?]+$",
                      "Use C names, with * and ?, and put commas between them.");
    if (!g_key_file_has_key(self->keys, "windows", "file", NULL))
        required(self, "linux", "file", "libz.so.1");
    char **groups = pool_own(g_key_file_get_groups(self->keys, NULL), (GDestroyNotify)g_strfreev);
    for (; *groups; groups++)
        if (!g_str_has_prefix(*groups, "cxx"))
            check_pattern(self, *groups, "file", "^(?!.*\\s#)[^/\\\\\"']+$",
                          "Give the file's name alone, without a folder, quotes or a comment.");
    if (g_key_file_has_group(self->keys, "status")) {
        required(self, "status", "type", "int");
        required(self, "status", "missing-library", "MY_ERROR");
    }
}

static Description *parse(const char *path, const char *text, bool built_in) {
    Description *self = POOL_NEW(Description);
    self->path = path;
    self->built_in = built_in;
    self->keys = pool_own(g_key_file_new(), (GDestroyNotify)g_key_file_unref);
    GError *error = NULL;
    bool loaded = g_key_file_load_from_data(self->keys, text, strlen(text), 0, &error);
    const char *format = description_value(self, "library", "format");
    if (format && !same(format, pool_printf("%d", FORMAT)))
        description_fail(self, "library", "format",
                         "is %s, and this cuda-dyn reads format %d. Upgrade cuda-dyn.", format,
                         FORMAT);
    if (!built_in)
        check_lines(path, text);
    if (!loaded)
        fail_at(path, "%s", error->message);
    self->name = required(self, "library", "name", "zlib");
    self->upper_name = pool_take(g_ascii_strup(self->name, -1));
    self->title = description_value(self, "library", "title");
    self->title = self->title && *self->title ? self->title : self->name;
    self->headers = description_list(self, "library", "headers");
    self->files = description_list(self, "library", "files");
    if (self->headers->len == 0)
        description_fail(self, "library", "headers",
                         "is missing. Add a line such as 'headers = zlib.h'.");
    if (!built_in)
        check_values(self);
    return self;
}

GPtrArray *descriptions_load(GPtrArray *user_files) {
    GPtrArray *all = pool_array();
    for (const Embedded *file = embedded_files; file->path; file++)
        if (g_str_has_suffix(file->path, ".ini"))
            g_ptr_array_add(all, parse(file->path, file->text, true));
    EACH(Description, description, all)
        description->id = (int)description_index;
    EACH(const char, path, user_files) {
        Description *own = parse(path, read_text_input(path, "description", LIMIT_MIB), false);
        const Description *old = description_named(all, own->name);
        if (old && !old->built_in)
            description_fail(own, "library", "name", "%s describes '%s' too. Choose another.",
                             old->path, own->name);
        own->id = old ? old->id : (int)all->len;
        if (old)
            all->pdata[own->id] = own;
        else
            g_ptr_array_add(all, own);
    }
    return all;
}
