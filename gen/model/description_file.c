/* Reads description files, and refuses what is wrong in them. */
#include "model/description.h"

#include <stddef.h>
#include <stdio.h>

#include "base/template.h"
#include "base/tokens.h"
#include "os/os.h"

enum { FORMAT = 1, LIMIT_MIB = 1 };

/* What a key holds, and so the type of its field. PROSE and CODE are texts that may hold #. */
typedef enum { TEXT, PROSE, CODE, LIST, KIND, CALL, IGNORED } Holds;

/* What each text or item of a key must look like. */
typedef struct {
    const char *pattern, *remedy;
    GRegex *compiled;
} Rule;

static Rule identifier = {.pattern = "^[A-Za-z_][A-Za-z0-9_]*$", .remedy = "Use a C identifier."};
static Rule name_glob = {.pattern = "^[A-Za-z0-9_*?]+$",
                         .remedy = "Use C names, with * and ?, and put commas between them."};
#define NOT_TWO_FILES "^(?!.*\\.\\w+\\s)"
static Rule header_name = {
    .pattern = NOT_TWO_FILES "[^/<>\"*?\\\\:][^<>\"*?\\\\:]*$",
    .remedy = "Write one header as in #include, without the brackets, and pass its folder by -I."};
static Rule header_glob = {.pattern = NOT_TWO_FILES "[^/<>\"\\\\:][^<>\"\\\\:]*$",
                           .remedy = "Write each header as in #include, without the brackets, put "
                                     "commas between them, and pass their folder by -I."};
static Rule file_name = {.pattern = NOT_TWO_FILES "[^/\\\\\"',;]+$",
                         .remedy = "Give one file's name alone, without a folder or quotes."};
static Rule one_word = {.pattern = "^[^\\s\"']+$",
                        .remedy = "Put commas between the names, and no quotes around them."};
/* C would take "A, B" for B, and "A B" for a difference if B is negative. */
static Rule one_value = {
    .pattern = "^(?![^(]*,)(?!(?!sizeof\\b)[^(]*\\w\\s+\\w)[^\"]*$",
    .remedy = "Give one constant, without quotes. Where a key takes several, put commas between."};
static Rule folder_name = {.pattern = "^[^/\\\\:]+(/[^/\\\\:]+)*$",
                           .remedy = "Give a folder under a prefix, with /, such as nvvm/lib64."};
static Rule build_mark = {.pattern = "^[^/\\\\:]+:\\s*\\S.*$", .remedy = "Write FILE: TEXT."};

typedef struct {
    const char *group; /* "system" stands for [linux], [windows] and their versions */
    const char *name;
    size_t offset;
    Holds holds;
    Rule *rule;
} Key;

#define LIBRARY(name, field) "library", name, offsetof(Description, field)
#define FURTHER(name, field) "further", name, offsetof(FurtherDescription, field)
#define STATUS(name, field) "status", name, offsetof(StatusDescription, field)
#define SYSTEM(name, field) "system", name, offsetof(SystemFiles, field)

#define HOLDS_text TEXT
#define HOLDS_number TEXT
#define HOLDS_list LIST
#define LIBRARY_ROW(type, field, key, rule) {LIBRARY(key, field), HOLDS_##type, rule},
#define SYSTEM_ROW(type, field, key, rule) {SYSTEM(key, field), HOLDS_##type, rule},

static const Key keys[] = {
    /* clang-format off */
    CUDA_DYN_LIBRARY_KEYS(LIBRARY_ROW)
    CUDA_DYN_SYSTEM_KEYS(SYSTEM_ROW)
    {"library", "format", 0, IGNORED, NULL}, /* check_format() reads it first */
    /* clang-format on */
    {LIBRARY("name", name), TEXT, NULL},
    {LIBRARY("title", title), PROSE, NULL},
    {LIBRARY("kind", kind), KIND, NULL},
    {LIBRARY("headers", headers), LIST, &header_glob},
    {LIBRARY("include-first", include_first), LIST, &header_name},
    {LIBRARY("prelude", prelude), CODE, NULL},
    {LIBRARY("files", files), LIST, &header_glob},
    {LIBRARY("version", version), TEXT, &one_value},
    {LIBRARY("version-header", version_headers), LIST, &header_name},
    {LIBRARY("version-call", version_call), CALL, NULL},
    {"library", "version-follows", 0, IGNORED, NULL}, /* stored descriptions may hold these */
    {"library", "keep-macros", 0, IGNORED, NULL},
    {LIBRARY("gives-way-to", gives_way_to), TEXT, &header_name},
    {LIBRARY("opens", opens), LIST, &one_word},
    {LIBRARY("neighbour", neighbours), LIST, &one_word},
    {LIBRARY("variant-macro", variant_macro), TEXT, &identifier},
    {LIBRARY("unless-macro", unless_macro), TEXT, &identifier},
    {LIBRARY("undeprecate-macro", undeprecate_macro), TEXT, &identifier},
    {LIBRARY("constants-from", constants_from), LIST, &header_glob},
    {LIBRARY("overloaded", overloaded), LIST, &one_word},
    {LIBRARY("optional", optional), LIST, &name_glob},
    {LIBRARY("since-headers", since_headers), LIST, &header_glob},
    {LIBRARY("address-types", address_types), LIST, &one_word},
    {LIBRARY("symbol-prefixes", symbol_prefixes), LIST, &identifier},
    {LIBRARY("install", install), PROSE, NULL},
    {LIBRARY("install-headers", install_headers), PROSE, NULL},

    {FURTHER("guard", guard), TEXT, &identifier},
    {FURTHER("headers", headers), LIST, &header_glob},
    {FURTHER("sections", sections), LIST, &identifier},
    {FURTHER("aliased", aliased), TEXT, NULL},
    {FURTHER("aliases", aliases), LIST, NULL},

    {STATUS("type", type), TEXT, NULL},
    {STATUS("field", field), TEXT, &identifier},
    {STATUS("missing-library", missing_library), TEXT, &one_value},
    {STATUS("missing-function", missing_function), TEXT, &one_value},
    {STATUS("missing-driver", missing_driver), TEXT, &one_value},
    {STATUS("success", success), LIST, &one_value},
    {STATUS("names", names), LIST, &name_glob},
    {STATUS("functions", functions), LIST, &name_glob},
    {STATUS("except", except), LIST, &name_glob},
    {STATUS("text-functions", text_functions), LIST, &one_word},
    {STATUS("name-functions", name_functions), LIST, &one_word},

    {SYSTEM("parts", parts), LIST, &file_name},
    {SYSTEM("full-parts", full_parts), LIST, &file_name},
    {SYSTEM("optional-parts", optional_parts), LIST, &file_name},
    {SYSTEM("opens", opens), LIST, &file_name},
    {SYSTEM("requires", required), LIST, &file_name},
    {SYSTEM("build-marks", build_marks), LIST, &build_mark},
    {SYSTEM("preloads", preloads), LIST, &file_name},
    {SYSTEM("build-call", build_call), CALL, NULL},
    {SYSTEM("build-major", build_major), TEXT, NULL},
    {0}};

static const char *const system_names[] = {"linux", "windows", NULL};

/* The NAME of a group [library NAME], which describes one file of an API. Else NULL. */
static const char *member_of_group(const char *group) {
    return g_str_has_prefix(group, "library ") ? group + strlen("library ") : NULL;
}

/* The group of the table that a group of the file takes its keys from. NULL for any keys. */
static const char *table_group(const char *where, const char *group) {
    static const char *const names =
        "library further status success-from missing-result linux windows cxx cxx-shortcuts";
    if (is_one_of(group, "library further status"))
        return group;
    if (member_of_group(group))
        return "library";
    if (is_one_of(group, "success-from missing-result cxx cxx-shortcuts"))
        return NULL;
    if (!is_one_of(group, "linux windows") &&
        !g_regex_match_simple("^(linux|windows) (0|[1-9][0-9]{0,8})$", group, 0, 0))
        fail_at(where, "[%s] is not a group of a description.%s", group,
                suggestion(group, array_split(names, " ")));
    return "system";
}

static GPtrArray *keys_of_group(const char *where, const char *group) {
    const char *in_table = table_group(where, group);
    GPtrArray *names = in_table ? pool_array() : NULL;
    for (const Key *key = keys; key->name; key++)
        if (same(key->group, in_table))
            g_ptr_array_add(names, (char *)key->name);
    return names;
}

static Holds held_by(const char *where, const char *group, const char *name) {
    const char *in_table = table_group(where, group);
    for (const Key *key = keys; key->name; key++)
        if (same(key->group, in_table) && same(key->name, name))
            return key->holds;
    return g_str_has_prefix(group, "cxx") ? CODE : LIST;
}

/* In prose, "#12" and "; or" are words. In a list, ";" also parts the items, which are one word. */
static const char *without_comment(const char *value, Holds holds) {
    const char *comment = holds == PROSE  ? "\\s#(\\s|$)"
                          : holds == LIST ? "\\s(#|//|;[^#;]*[a-z]\\s+[A-Za-z])"
                                          : "\\s([#;]|//)";
    if (holds == CODE || !strpbrk(value, "#;/"))
        return value;
    char **parts = g_regex_split_simple(comment, value, 0, 0);
    return ((char **)pool_own(parts, (GDestroyNotify)g_strfreev))[0];
}

/* The group that the line opens, or NULL. Only the NAME of [library NAME] keeps its case. */
static const char *heading_in(const char *line) {
    if (!g_regex_match_simple("^\\[[^]]*]\\s*([#;].*)?$", line, 0, 0))
        return NULL;
    char *group = g_strstrip(pool_copy(line + 1, strcspn(line + 1, "]")));
    for (char *at = group; *at && *at != ' '; at++)
        *at = g_ascii_tolower(*at);
    return group;
}

/* The entry as GKeyFile is to read it. Where keys are the user's constants, they keep their case.
 */
static const char *clean_entry(const char *where, const char *group, const char *line,
                               GHashTable *seen) {
    const char *equals = strchr(line, '=');
    if (!equals)
        fail_at(where, "'%.80s' is not [group], key = value or a comment. Comments begin with #.",
                line);
    const char *key = g_strstrip(pool_copy(line, (size_t)(equals - line)));
    if (!group)
        fail_at(where, "%s comes before any group. Begin the file with [library].", key);
    GPtrArray *known = keys_of_group(where, group);
    key = known ? pool_take(g_ascii_strdown(key, -1)) : key;
    if (known && !array_has(known, key))
        fail_at(where, "[%s] %s: no such key.%s", group, key, suggestion(key, known));
    if (!g_hash_table_add(seen, pool_printf("[%s] %s", group, key)))
        fail_at(where, "[%s] %s: given twice. Keep one; a list takes commas.", group, key);
    return pool_printf("%s =%s", key, without_comment(equals + 1, held_by(where, group, key)));
}

/* GKeyFile gives no line numbers, lets a repeated key win silently, minds the case of letters and
 * knows no comment after a value. */
static const char *clean_text(const char *path, const char *text) {
    GHashTable *seen = pool_names();
    GString *clean = pool_string();
    const char *group = NULL;
    GPtrArray *lines = array_split(text, "\n");
    EACH(char, line, lines) {
        if (!*g_strstrip(line) || *line == '#' || *line == ';')
            continue;
        const char *where = pool_printf("%s:%u", path, line_index + 1);
        if (!g_utf8_validate(line, -1, NULL))
            fail_at(where, "this line is not UTF-8. Save the file as UTF-8.");
        if (strstr(line, "\xc2\xa0"))
            fail_at(where, "this line holds a no-break space. Type a plain one.");
        const char *heading = heading_in(line);
        if (heading)
            table_group(where, group = heading);
        append(clean, heading ? pool_printf("[%s]", group) : clean_entry(where, group, line, seen),
               "\n", NULL);
    }
    return clean->str;
}

/* Not g_key_file_get_string, which rejects the backslashes of Windows paths. */
static const char *value_of(GKeyFile *file, const char *group, const char *key) {
    char *value = g_key_file_get_value(file, group, key, NULL);
    return value ? g_strstrip(pool_take(value)) : NULL;
}

static const char *checked(const Description *self, const char *group, const Key *key,
                           const char *value) {
    Rule *rule = self->built_in ? NULL : key->rule;
    if (rule && !rule->compiled)
        rule->compiled = g_regex_new(rule->pattern, 0, 0, NULL);
    if (rule && *value && !g_regex_match(rule->compiled, value, 0, NULL))
        description_fail(self, group, key->name, "'%s' will not do. %s", value, rule->remedy);
    return *value ? value : NULL;
}

static GPtrArray *read_list(const Description *self, const char *group, const Key *key,
                            const char *value) {
    GPtrArray *items = pool_array(), *pieces = array_split(value, ",;");
    EACH(char, piece, pieces)
        if (checked(self, group, key, g_strstrip(piece)))
            g_ptr_array_add(items, piece);
    return items;
}

/* The place of `word` among the space-separated `words`, which is its value in an enum. */
static guint read_choice(const Description *self, const char *group, const Key *key,
                         const char *word, const char *words) {
    guint place = 0;
    if (!g_ptr_array_find_with_equal_func(
            array_split(words, " "), pool_take(g_ascii_strdown(word, -1)), g_str_equal, &place))
        description_fail(self, group, key->name, "'%s' will not do. Use one of: %s.", word,
                         replace_all(words, " ", ", "));
    return place;
}

static VersionCall *read_call(const Description *self, const char *group, const Key *key,
                              const char *value) {
    char function[200], form[20], rest;
    VersionCall *call = POOL_NEW(VersionCall);
    call->major_unit = call->minor_unit = 1;
    int count = sscanf(value, "%199s %19s %9d %9d %c", function, form, &call->major_unit,
                       &call->minor_unit, &rest);
    bool has_two_words = g_regex_match_simple("^\\S+\\s+\\S+$", value, 0, 0);
    if ((!has_two_words && count != 4) || count < 2 || call->major_unit < 1 || call->minor_unit < 1)
        description_fail(self, group, key->name,
                         "'%s' will not do. Write FUNCTION FORM [MAJOR_UNIT MINOR_UNIT].", value);
    call->symbol = pool_copy(function, strlen(function));
    call->gives = read_choice(self, group, key, form, VERSION_FORM_WORDS);
    return call;
}

/* Fills the fields of `target` that the group gives. */
static void read_group(const Description *self, GKeyFile *file, const char *group, void *target) {
    const char *in_table = table_group(self->path, group);
    for (const Key *key = keys; key->name; key++) {
        if (!same(key->group, in_table))
            continue;
        const char *value = value_of(file, group, key->name);
        void *field = (char *)target + key->offset;
        if (key->holds == LIST && (value || !*(GPtrArray **)field))
            *(GPtrArray **)field = read_list(self, group, key, value ? value : "");
        else if (value && key->holds <= CODE)
            *(const char **)field = checked(self, group, key, value);
        else if (value && *value && key->holds == KIND)
            *(LibraryKind *)field = read_choice(self, group, key, value, "system toolkit driver");
        else if (value && key->holds == CALL)
            *(VersionCall **)field = read_call(self, group, key, value);
    }
}

static GPtrArray *groups_in(GKeyFile *file) {
    return array_of(pool_own(g_key_file_get_groups(file, NULL), (GDestroyNotify)g_strfreev));
}

/* What people write by habit: the linker's flag, or a file that the system cannot load. */
static void check_loadable(const Description *self, const SystemFiles *files) {
    bool is_linux = files->system == SYSTEM_LINUX;
    const char *wrong =
        is_linux ? "^-|^[\\w-]+$|\\.(a|lib|dll|dylib)$" : "^-|\\.(a|lib|dylib|so[.0-9]*)$";
    if (!self->built_in && files->file && g_regex_match_simple(wrong, files->file, 0, 0))
        description_fail(self, files->group, "file",
                         "'%s' will not do. Name the shared library's file, such as %s.",
                         files->file, is_linux ? "libz.so.1" : "zlib1.dll");
}

/* The two general groups come first, at their System's place. */
static void read_system_files(Description *self, GKeyFile *file) {
    GPtrArray *groups = array_of((char **)system_names);
    GPtrArray *all = groups_in(file);
    EACH(char, group, all)
        if (strchr(group, ' ') && !member_of_group(group))
            g_ptr_array_add(groups, group);
    self->system_files = pool_array();
    EACH(const char, group, groups) {
        System system = g_str_has_prefix(group, "linux") ? SYSTEM_LINUX : SYSTEM_WINDOWS;
        const char *major = strchr(group, ' ');
        SystemFiles *files = POOL_NEW(SystemFiles);
        if (major)
            *files = *(SystemFiles *)self->system_files->pdata[system];
        files->group = group;
        files->system = system;
        files->major = major ? (int)g_ascii_strtoll(major, NULL, 10) : -1;
        read_group(self, file, group, files);
        check_loadable(self, files);
        g_ptr_array_add(self->system_files, files);
    }
}

static GPtrArray *keys_in(GKeyFile *file, const char *group) {
    return array_of(
        pool_own(g_key_file_get_keys(file, group, NULL, NULL), (GDestroyNotify)g_strfreev));
}

static GPtrArray *read_values(const Description *self, GKeyFile *file, const char *group) {
    GPtrArray *lines = pool_array(), *values = keys_in(file, group);
    EACH(const char, value, values) {
        const Key key = {.name = value, .rule = &name_glob};
        checked(self, group, &(Key){.name = value, .rule = &one_value}, value);
        ValueFor *line = POOL_NEW(ValueFor);
        *line = (ValueFor){value, read_list(self, group, &key, value_of(file, group, value))};
        g_ptr_array_add(lines, line);
    }
    return lines;
}

static GPtrArray *read_stand_ins(GKeyFile *file, const char *group) {
    GPtrArray *stand_ins = pool_array(), *headers = keys_in(file, group);
    EACH(const char, header, headers) {
        StandIn *stand_in = POOL_NEW(StandIn);
        *stand_in = (StandIn){header, replace_all(value_of(file, group, header), "\\n", "\n")};
        g_ptr_array_add(stand_ins, stand_in);
    }
    return stand_ins;
}

static void require(const Description *self, bool given, const char *group, const char *key,
                    const char *example) {
    if (!given)
        description_fail(self, group, key, "is missing. Add a line such as '%s = %s'.", key,
                         example);
}

/* CUDA_DYN_<NAME> must not be a name that a program's source or the kernels' runtime sees.
 * cuda_dyn.c does not define it, so the loader's inner names may change without refusing any. */
static bool is_taken(const char *upper_name) {
    const char *name = pool_printf("CUDA_DYN_%s", upper_name);
    GPtrArray *seen = array_split("include/* templates/*.h.in src/os/atomics.h src/kernels/*", " ");
    for (const Embedded *file = embedded_files; file->path; file++)
        for (const char *at = any_glob_matches(seen, file->path) ? file->text : "";
             (at = strstr(at, name));) {
            at += strlen(name);
            if (!g_ascii_isalnum(*at) && *at != '_')
                return true;
        }
    return is_one_of(upper_name, "PORTABLE TRACE SHARED");
}

static void check_name(const Description *self, const char *group, const char *name) {
    if (self->built_in)
        return;
    const char *objection = objection_to_lower_name(name);
    const char *upper_name = pool_take(g_ascii_strup(name, -1));
    if (objection)
        description_fail(self, group, "name", "%s", objection);
    if (is_taken(upper_name))
        description_fail(self, group, "name", "the loader uses CUDA_DYN_%s. Choose another.",
                         upper_name);
}

/* Lays a group [library NAME] over what the rest of the file says. */
static void read_member(Description *self, GKeyFile *file, const char *group) {
    const char *member = member_of_group(group), *title = self->title ? self->title : self->name;
    if (value_of(file, group, "name"))
        description_fail(self, group, "name", "the group's heading gives it. Remove this line.");
    self->api = self->name;
    self->name = pool_take(g_ascii_strdown(member, -1));
    self->title = pool_printf("%s (%s)", title, self->name);
    read_group(self, file, group, self);
    check_name(self, group, self->name);
    if (same(self->name, self->api))
        description_fail(self, group, "name", "is that of the whole API. Choose another.");
    guint own = 0; /* all may need one file, which does not need itself */
    if (g_ptr_array_find_with_equal_func(self->needs, self->name, g_str_equal, &own))
        g_ptr_array_remove_index(self->needs, own);
    EACH(SystemFiles, files, self->system_files)
        files->file = files->file ? replace_all(files->file, "{name}", member) : NULL;
}

/* `member` is the group of one file of an API, or NULL. */
static Description *read_description(const char *path, bool built_in, GKeyFile *file,
                                     const char *member) {
    Description *self = POOL_NEW(Description);
    self->path = path;
    self->built_in = built_in;
    self->overloaded = self->unsafe_at_exit = array_split("*", " ");
    read_group(self, file, "library", self);
    read_group(self, file, "further", &self->further);
    read_group(self, file, "status", &self->status);
    self->success_from = read_values(self, file, "success-from");
    self->missing_results = read_values(self, file, "missing-result");
    read_system_files(self, file);
    self->is_cxx = g_key_file_has_group(file, "cxx");
    self->stand_ins = read_stand_ins(file, "cxx");
    self->shortcuts = read_stand_ins(file, "cxx-shortcuts");

    require(self, self->name, "library", "name", "zlib");
    check_name(self, "library", self->name);
    if (member)
        read_member(self, file, member);
    require(self, self->headers->len, member ? member : "library", "headers", "zlib.h");
    self->upper_name = pool_take(g_ascii_strup(self->name, -1));
    self->title = self->title ? self->title : self->name;
    require(self,
            description_files(self, SYSTEM_LINUX, -1)->file ||
                description_files(self, SYSTEM_WINDOWS, -1)->file,
            "linux", "file", "libz.so.1");
    if (g_key_file_has_group(file, "status") || self->success_from->len > 0) {
        require(self, self->status.type, "status", "type", "int");
        require(self, self->status.missing_library, "status", "missing-library", "MY_ERROR");
    }
    const FurtherDescription *further = &self->further;
    require(self, further->guard || !further->headers->len, "further", "guard", "ZLIB_H");
    require(self, further->headers->len || !further->sections->len, "further", "headers", "zlib.h");
    require(self, further->aliased || !further->aliases->len, "further", "aliased", "^(.*)64$");
    return self;
}

/* Before all else, since a later format may have other keys. */
static void check_format(const char *path, const char *text) {
    g_autoptr(GRegex) line =
        g_regex_new("(?im)^\\h*format\\h*=\\h*([^\\s#;]*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *format =
        g_regex_match(line, text, 0, &match) ? pool_take(g_match_info_fetch(match, 1)) : NULL;
    if (format && !same(format, decimal(FORMAT)))
        fail_at(path,
                "[library] format: is %s, and this cuda-dyn reads format %d. Upgrade cuda-dyn.",
                format, FORMAT);
}

/* One description, or one for each file of an API. The slower checks are skipped for a built-in
 * one, which the tests put through them as a user's. */
static GPtrArray *parse(const char *path, const char *text, bool built_in) {
    text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
    if (!built_in) {
        check_format(path, text);
        text = clean_text(path, text);
    }
    g_autoptr(GKeyFile) file = g_key_file_new();
    GError *error = NULL;
    if (!g_key_file_load_from_data(file, text, strlen(text), 0, &error))
        fail_at(path, "%s", error->message);
    GPtrArray *descriptions = pool_array(), *groups = groups_in(file);
    EACH(const char, group, groups)
        if (member_of_group(group))
            g_ptr_array_add(descriptions, read_description(path, built_in, file, group));
    if (descriptions->len == 0)
        g_ptr_array_add(descriptions, read_description(path, built_in, file, NULL));
    return descriptions;
}

static void add_users(GPtrArray *all, Description *own, int *next_id) {
    const Description *old = description_named(all, own->name);
    guint place = 0;
    if (old && !old->built_in)
        description_fail(own, "library", "name", "%s describes '%s' too. Choose another.",
                         old->path, own->name);
    own->replaces = g_ptr_array_find(all, old, &place);
    own->id = old ? old->id : (*next_id)++;
    if (old)
        all->pdata[place] = own;
    else
        g_ptr_array_add(all, own);
}

/* A user's description with the name of a built-in API replaces all of its files. */
static void drop_built_in_api(GPtrArray *all, const char *api) {
    for (guint i = all->len; i-- > 0;) {
        const Description *description = all->pdata[i];
        if (description->built_in && same(description_api(description), api))
            g_ptr_array_remove_index(all, i);
    }
}

GPtrArray *descriptions_load(GPtrArray *user_files) {
    GPtrArray *all = pool_array();
    for (const Embedded *file = embedded_files; file->path; file++)
        if (g_str_has_suffix(file->path, ".ini"))
            g_ptr_array_extend(all, parse(file->path, file->text, true), NULL, NULL);
    int next_id = 0;
    EACH(Description, description, all)
        description->id = next_id++;
    EACH(const char, path, user_files) {
        GPtrArray *described = parse(path, read_text_input(path, "description", LIMIT_MIB), false);
        EACH(Description, own, described)
            add_users(all, own, &next_id);
        drop_built_in_api(all, description_api(described->pdata[0]));
    }
    return all;
}
