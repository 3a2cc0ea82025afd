#include "kernels/declarations.h"

#include "base/template.h"
#include "model/syntax.h"

/* The way from `folder`, which exists, to a file. NULL if an #include cannot spell it. */
static const char *relative_path(const char *folder, const char *file) {
    char *from = g_strdelimit(pool_printf("%s/", resolve_path(folder)), G_DIR_SEPARATOR_S, '/');
    char *to = g_strdelimit(pool_printf("%s", file), G_DIR_SEPARATOR_S, '/');
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    GString *path = pool_string();
    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        g_string_append(path, "../");
    g_string_append(path, to + shared);
    return shared && !strpbrk(path->str, "\"\\\r\n?*") ? path->str : NULL;
}

/* It depends on the text, so that two headers can restate the same type but no different one. */
static const char *guard_of(const Definition *definition) {
    const char *text = definition_text(definition);
    return pool_printf("CUDA_DYN_TYPE_%s_%.8s", definition->decl->name,
                       digest_of(text, strlen(text)));
}

/* An enumerator beyond an int has a different type in each compiler, but the same bits. */
static const char *value_condition(const Check *check) {
    if (check->value >= -G_MAXINT32 && check->value <= G_MAXINT32)
        return pool_printf("(int64_t)%s == %s", check->path, decimal(check->value));
    bool narrow = check->value >= G_MININT32 && check->value <= G_MAXUINT32;
    return pool_printf("(uint%d_t)%s == 0x%" G_GINT64_MODIFIER "xu", narrow ? 32 : 64, check->path,
                       narrow ? (guint32)check->value : (guint64)check->value);
}

static const char *condition_of(const Check *check) {
    const char *object = pool_printf("CUDA_DYN_ANY_(%s)%s", check->subject, check->path);
    if (check->kind == CHECK_VALUE)
        return value_condition(check);
    if (check->kind == CHECK_SIZE)
        return pool_printf("sizeof(%s) == %s", *check->path ? object : check->subject,
                           decimal(check->value));
    if (check->kind == CHECK_OFFSET)
        return pool_printf("offsetof(%s, %s) == %s", check->subject, check->path + strlen("."),
                           decimal(check->value));
    const char *is = pool_printf("CUDA_DYN_IS_(%s, %s)", object, check->type);
    return check->other_type
               ? pool_printf("(%s ||\n     CUDA_DYN_IS_(%s, %s))", is, object, check->other_type)
               : is;
}

/* One declaration for each type, whose name is what the compiler will show. `written` has the
 * conditions so far, since several sources may have found the same. */
static void append_checks(GString *out, GPtrArray *checks, const char *set, GHashTable *written) {
    const char *open = NULL;
    EACH(const Check, check, checks) {
        const char *condition = condition_of(check);
        if (!g_hash_table_add(written, (char *)condition))
            continue;
        if (same(open, check->subject))
            append(out, " &&", NULL);
        else
            append(out, open ? ");\n" : "", "CUDA_DYN_CHECK_(", set, "_",
                   identifier_for(check->subject), ",", NULL);
        append(out, "\n    ",
               check->c_only ? pool_printf("CUDA_DYN_IN_C_(%s)", condition) : condition, NULL);
        open = check->subject;
    }
    append(out, open ? ");\n" : "", NULL);
}

static const char *shared_header_text(const Interface *interface, const char *header,
                                      const Settings *settings) {
    const char *path =
        resolve_path(settings->folder) ? relative_path(settings->folder, header) : NULL;
    if (!path)
        return "";
    GString *guards = pool_string(), *checks = pool_string();
    EACH(const Definition, definition, interface->definitions) {
        if (!same(definition->header, header))
            continue;
        const char *guard = guard_of(definition);
        if (definition->spelling_in_header)
            g_string_append_printf(
                guards, "#if !defined(%s) && !defined(__cplusplus)\ntypedef %s %s;\n#endif\n",
                guard, definition->spelling_in_header, definition->decl->name);
        append(guards, "#define ", guard, "\n", NULL);
    }
    GHashTable *written = pool_names();
    EACH(const SharedHeader, seen, interface->headers)
        if (same(seen->path, header))
            append_checks(checks, seen->checks, settings->name, written);
    return template_fill("templates/kernels_shared.h.in", "path", path, "definitions", guards->str,
                         "checks", checks->str, NULL);
}

static void append_shared_headers(GString *out, const Interface *interface,
                                  const Settings *settings) {
    GPtrArray *paths = pool_array();
    EACH(const SharedHeader, header, interface->headers)
        array_add_once(paths, header->path);
    if (paths->len > 0)
        append(out, template_fold("include/type_checks.h"), "\n", NULL);
    EACH(const char, path, paths)
        append(out, shared_header_text(interface, path, settings), NULL);
}

static void append_hidden_names(GString *out, GPtrArray *names) {
    if (names->len == 0)
        return;
    append(out, "/* Macros of these names are put aside until the end of this file. */\n", NULL);
    EACH(const HiddenName, hidden, names) {
        append(out, "#pragma push_macro(\"", hidden->name, "\")\n#undef ", hidden->name, "\n",
               NULL);
        if (hidden->declared_by_windows)
            append(out, "#ifdef _WIN32\n#define ", hidden->name, " ", hidden->alternative,
                   "\n#endif\n", NULL);
    }
    append(out, "\n", NULL);
}

static const char *safe_name_of(const Definition *definition, GPtrArray *names) {
    EACH(const HiddenName, hidden, names)
        if (hidden->definition == definition && !hidden->enumerator && hidden->alternative)
            return hidden->alternative;
    return definition->decl->name;
}

static void append_alternatives(GString *out, GPtrArray *names) {
    GString *lines = pool_string();
    EACH(const HiddenName, hidden, names) {
        if (!hidden->alternative || !hidden->definition)
            continue;
        const char *line = hidden->enumerator
                               ? pool_printf("#define %s ((%s)%s)\n", hidden->alternative,
                                             safe_name_of(hidden->definition, names),
                                             decimal(hidden->enumerator->value))
                               : pool_printf("typedef %s %s;\n", hidden->name, hidden->alternative);
        append(lines,
               hidden->declared_by_windows ? pool_printf("#ifndef _WIN32\n%s#endif\n", line) : line,
               NULL);
    }
    if (lines->len > 0)
        append(out, "/* <windows.h> has these names without the underscore. */\n", lines->str, "\n",
               NULL);
}

static void append_definition(GString *out, const Definition *definition, const char *set) {
    const char *guard = guard_of(definition), *name = definition->decl->name;
    append(out, "#ifndef ", guard, "\n#define ", guard, "\n", definition_text(definition), NULL);
    if (definition->size)
        append(out, "CUDA_DYN_CHECK_(", set, "_", name, ", sizeof(", name,
               ") == ", decimal(definition->size), ");\n", NULL);
    append(out, "#endif\n\n", NULL);
}

const char *declarations_text(const KernelSet *set, const Settings *settings) {
    const Interface *interface = &set->interface;
    GString *out = pool_string();
    if (interface->definitions->len > 0)
        append(out, template_fold("include/layout.h"), "\n", NULL);
    append_shared_headers(out, interface, settings);
    append_hidden_names(out, set->hidden_names);
    EACH(const Decl, record, interface->forwards)
        append(out, syntax_keyword(record), " ", record->name, ";\n", NULL);
    append(out, interface->forwards->len > 0 ? "\n" : "", NULL);
    EACH(const Definition, definition, interface->definitions)
        append_definition(out, definition, settings->name);
    append_alternatives(out, set->hidden_names);
    return out->str;
}

const char *declarations_end_text(const KernelSet *set) {
    GString *out = pool_string();
    EACH(const HiddenName, hidden, set->hidden_names)
        append(out, hidden_index ? "" : "\n", "#pragma pop_macro(\"", hidden->name, "\")\n", NULL);
    return out->str;
}
