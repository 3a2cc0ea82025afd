/* Prints the part of NAME.h that gives the launchers their types. The shared headers come first,
 * each with its checks. Then every type is restated under a guard, which a shared header that was
 * found has already set; so the output also builds where those headers are missing. */
#include "kernels/kernel_set.h"

#include "base/template.h"
#include "model/syntax.h"

/* The way from `folder` to a file. NULL if the folder is absent, or an #include cannot spell it. */
static const char *relative_path(const char *folder, const char *file) {
    const char *real = resolve_path(folder);
    if (!real)
        return NULL;
    const char *from = pool_printf("%s/", real), *to = file;
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    GString *path = pool_string();
    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        g_string_append(path, "../");
    g_string_append(path, to + shared);
    return shared && !strpbrk(path->str, "\"\\\r\n?*") ? path->str : NULL;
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
    const char *object = pool_printf(prefixed("CUDA_DYN_ANY_(%s)%s"), check->subject, check->path);
    if (check->kind == CHECK_VALUE)
        return value_condition(check);
    if (check->kind == CHECK_SIZE)
        return pool_printf("sizeof(%s) == %s", *check->path ? object : check->subject,
                           decimal(check->value));
    if (check->kind == CHECK_OFFSET)
        return pool_printf("offsetof(%s, %s) == %s", check->subject, check->path + strlen("."),
                           decimal(check->value));
    const char *is = pool_printf(prefixed("CUDA_DYN_IS_(%s, %s)"), object, check->type);
    return check->other_type ? pool_printf(prefixed("(%s ||\n     CUDA_DYN_IS_(%s, %s))"), is,
                                           object, check->other_type)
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
            append(out, open ? ");\n" : "", prefixed("CUDA_DYN_CHECK_("), set, "_",
                   identifier_for(check->subject), ",", NULL);
        append(out, "\n    ",
               check->c_only ? pool_printf(prefixed("CUDA_DYN_IN_C_(%s)"), condition) : condition,
               NULL);
        open = check->subject;
    }
    append(out, open ? ");\n" : "", NULL);
}

static const char *shared_header_text(const Interface *interface, const char *header,
                                      const Settings *settings) {
    const char *path = relative_path(settings->folder, header);
    if (!path)
        return "";
    GString *guards = pool_string(), *checks = pool_string();
    EACH(const Definition, definition, interface->definitions) {
        if (!same(definition->header, header))
            continue;
        const char *guard = definition->guard;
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
    return template_fill("templates/kernels.h.in#shared", "path", path, "definitions", guards->str,
                         "checks", checks->str, NULL);
}

static void append_cxx_type(GString *out, const CxxType *type, const char *set) {
    const char *guard = type->definition->guard, *name = type->definition->decl->name;
    append(out, "#ifndef ", guard, "\n#define ", guard, "\n", NULL);
    if (cxx_type_needs_alias(type))
        append(out, "typedef ::", type->name, " ", name, ";\n", NULL);
    GPtrArray *constants = cxx_type_constants(type), *checks = pool_array();
    EACH(const Member, constant, constants)
        g_string_append_printf(out, "constexpr %s %s = static_cast<%s>(%s);\n", name,
                               constant->name, name, decimal(constant->value));
    EACH(const Check, check, type->checks) {
        Check *named = memcpy(POOL_NEW(Check), check, sizeof *check);
        named->subject = name;
        if (check->kind == CHECK_VALUE)
            named->path = pool_printf("%s::%s", name, check->path);
        g_ptr_array_add(checks, named);
    }
    append_checks(out, checks, set, pool_names());
    append(out, "#endif\n", NULL);
}

/* Only a restated type can give way to a name of <windows.h>. */
static const char *windows_condition(const CxxHeader *header, GPtrArray *hidden_names) {
    const char *condition = "";
    EACH(const HiddenName, hidden, hidden_names)
        EACH(const CxxType, type, header->types) {
            if (hidden->definition != type->definition || !hidden->alternative)
                continue;
            if (hidden->declared_by_windows)
                return " && !defined(_WIN32)";
            condition = " && !defined(_WINDOWS_)";
        }
    return condition;
}

static const char *cxx_header_text(const CxxHeader *header, const KernelSet *set,
                                   const Settings *settings) {
    const char *path = relative_path(settings->folder, header->path);
    if (!path)
        return "";
    GString *conditions = pool_string(), *types = pool_string();
    g_string_append(conditions, windows_condition(header, set->hidden_names));
    if (!header->shared) { /* else it has been included, come what may */
        g_string_append(conditions, prefixed(" && !defined(CUDA_DYN_RESTATED_TYPES)"));
        if (header->standard > 201103)
            g_string_append_printf(
                conditions,
                " && \\\n    (__cplusplus >= %sL || (defined(_MSVC_LANG) && _MSVC_LANG >= %sL))",
                decimal(header->standard), decimal(header->standard));
        EACH(const char, need, header->needs)
            append(conditions, " && \\\n    __has_include(<", need, ">)", NULL);
        append(types, "extern \"C++\" {\n#include \"", path, "\"\n}\n", NULL);
    }
    EACH(const CxxType, type, header->types)
        append_cxx_type(types, type, settings->name);
    return template_fill("templates/kernels.h.in#cxx", "path", path, "conditions", conditions->str,
                         "types", types->str, NULL);
}

static void append_shared_headers(GString *out, const Interface *interface,
                                  const Settings *settings) {
    GPtrArray *paths = pool_array();
    EACH(const SharedHeader, header, interface->headers)
        array_add_once(paths, header->path);
    if (paths->len > 0 || interface->cxx_headers->len > 0)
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
    const char *guard = definition->guard, *name = definition->decl->name;
    append(out, "#ifndef ", guard, "\n#define ", guard, "\n", definition_text(definition), NULL);
    if (definition->size)
        append(out, prefixed("CUDA_DYN_CHECK_("), set, "_", name, ", sizeof(", name,
               ") == ", decimal(definition->size), ");\n", NULL);
    append(out, "#endif\n\n", NULL);
}

const char *declarations_text(const KernelSet *set, const Settings *settings) {
    const Interface *interface = set->interface;
    GString *out = pool_string();
    if (interface->definitions->len > 0)
        append(out, template_fold("include/layout.h"), "\n", NULL);
    append_shared_headers(out, interface, settings);
    EACH(const CxxHeader, header, interface->cxx_headers)
        append(out, cxx_header_text(header, set, settings), NULL);
    append_hidden_names(out, set->hidden_names);
    EACH(const Decl, record, interface->forwards)
        if (record->kind != DECL_TYPEDEF)
            append(out, syntax_keyword(record), " ", record->name, ";\n", NULL);
    EACH(const Definition, it, interface->definitions)
        if (it->declared_ahead)
            g_string_append_printf(out, "#ifndef %s\ntypedef %s %s %s;\n#endif\n", it->guard,
                                   syntax_keyword(it->decl), it->decl->name, it->decl->name);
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
