#include "stubs.h"

#include "erase.h"
#include "template.h"

typedef struct {
    const Model *model;
    Eraser eraser;
    GArray *arities;   /* whether each length of parameter list occurs */
    GHashTable *enums; /* their "e<number>", by list of enumerators */
    GString *enum_tables;
    GPtrArray *address_types;
} Writer;

static void append_names(GString *out, GPtrArray *names, bool is_wide, const char *indent) {
    EACH(Member, name, names)
        g_string_append_printf(out, "\n%s\"%" G_GINT64_FORMAT "=%s\\0\"", indent,
                               (gint64)(is_wide ? name->value : (int32_t)name->value), name->name);
    g_string_append(out, names->len ? "" : " \"\"");
}

static const char *enum_kind(Writer *self, GPtrArray *names, bool is_wide) {
    char *kind = g_hash_table_lookup(self->enums, names);
    if (!kind) {
        guint number = g_hash_table_size(self->enums);
        g_hash_table_insert(self->enums, names, kind = pool_printf("e%u", number));
        g_string_append_printf(self->enum_tables, "        /* %s */", kind);
        append_names(self->enum_tables, names, is_wide, "        ");
        g_string_append(self->enum_tables, ",\n");
    }
    return kind;
}

/* How tracing prints a value; src/trace.c lists the kinds. */
static const char *trace_kind(Writer *self, const Type *type) {
    const Type *plain = type_resolve(type);
    const Decl *tag = type_tag(plain);
    if (tag && !is_record(tag))
        return enum_kind(self, tag->members, tag->size == 8);
    if (tag) {
        bool words = tag->kind == DECL_STRUCT && tag->size == 4 * (int64_t)tag->members->len;
        EACH(Member, field, tag->members)
            words &= same(type_resolve(field->type)->spelling, "unsigned int") && field->bits < 0;
        return words && tag->size > 0 ? "w" : "s";
    }
    EACH(const char, name, self->address_types)
        if (plain->kind == TYPE_UNSIGNED && type_is_typedef(type, name))
            return "p";
    static const char *const kinds[] = {
        [TYPE_VOID] = "v",    [TYPE_SIGNED] = "i", [TYPE_UNSIGNED] = "u",
        [TYPE_FLOAT] = "f",   [TYPE_WIDE] = "s",   [TYPE_EXOTIC] = "s",
        [TYPE_POINTER] = "p", [TYPE_ARRAY] = "p",  [TYPE_FUNCTION] = "p"};
    return kinds[plain->kind];
}

static void append_signature(Writer *self, GString *out, const Decl *function) {
    append(out, "\"", function->public_name, " ",
           returns_status(function) ? enum_kind(self, library_of(function)->status->names, false)
                                    : trace_kind(self, function->type->inner),
           NULL);
    EACH(Member, parameter, function->type->parameters)
        append(out, " ",
               *parameter->name ? parameter->name : pool_printf("#%u", parameter_index + 1), ":",
               trace_kind(self, parameter->type), NULL);
    g_string_append_c(out, '"');
}

static const char *result_kind(const Decl *function) {
    if (returns_status(function))
        return "STATUS";
    return type_resolve(function->type->inner)->kind == TYPE_VOID ? "NOTHING" : "VALUE";
}

/* "RESULT, COUNT, (TYPES)" */
static void append_types(Writer *self, GString *out, const Decl *function) {
    GPtrArray *parameters = function->type->parameters;
    if (self->arities->len <= parameters->len)
        g_array_set_size(self->arities, parameters->len + 1);
    g_array_index(self->arities, bool, parameters->len) = true;
    g_string_append_printf(out, "%s, %u, (", erase(&self->eraser, function->type->inner),
                           parameters->len);
    EACH(Member, parameter, parameters)
        append(out, parameter_index ? ", " : "", erase(&self->eraser, parameter->type), NULL);
    g_string_append(out, parameters->len ? ")" : "void)");
}

/* An assembly stub can give zero only in a register, so a struct result needs a typed one. */
static void append_function(Writer *self, GString *out, const Decl *function) {
    const Type *result = type_resolve(function->type->inner);
    bool variadic = function->type->variadic;
    bool typed = result->kind == TYPE_WIDE || is_record(type_tag(result));
    g_string_append_printf(out, "CUDA_DYN_%s(%d, %s, %d, %s",
                           variadic                 ? "VARIADIC"
                           : typed                  ? "TYPED"
                           : function->unprototyped ? "UNPROTOTYPED"
                                                    : "FUNCTION",
                           library_of(function)->about->id, function->symbol, function->since,
                           result_kind(function));
    if (!variadic) {
        g_string_append(out, ", ");
        append_types(self, out, function);
        g_string_append(out, ",\n    ");
        append_signature(self, out, function);
    }
    g_string_append(out, ")\n");
}

static void append_describer(Writer *self, GString *out, const Describer *describer) {
    static const char *const helpers[] = {[RETURNS_STRING] = "return_string",
                                          [STORES_STRING] = "store_string",
                                          [RETURNS_MESSAGE] = "return_message",
                                          [COPIES_MESSAGE] = "copy_message"};
    const Decl *function = describer->function;
    const Description *about = library_of(function)->about;
    g_string_append_printf(out, "%s(%d, %s, %s, ",
                           function->chosen ? "CUDA_DYN_PUBLIC_DESCRIBER"
                                            : "static CUDA_DYN_DESCRIBER",
                           about->id, function->symbol, result_kind(function));
    append_types(self, out, function);
    g_string_append_printf(out, ",\n    cuda_dyn_%s, cuda_dyn_names_%s, %d)\n",
                           helpers[describer->shape], about->name, describer->explains);
}

/* A failure report asks the library through the stub, which a static runtime replaces. */
static const char *status_section(Writer *self, const Library *library) {
    GString *names = pool_string(), *describers = pool_string();
    append_names(names, library->status->names, false, "    ");
    const char *ask = NULL;
    EACH(Describer, describer, library->status->describers) {
        bool serves_reports = !ask && describer->shape <= STORES_STRING;
        if (describer->function->chosen || serves_reports)
            append_describer(self, describers, describer);
        if (serves_reports)
            ask = pool_printf(describer->shape == RETURNS_STRING
                                  ? "text = (const char *)cuda_dyn_stub_%s(status);"
                                  : "cuda_dyn_stub_%s(status, &text);",
                              describer->function->symbol);
    }
    return template_fill("templates/statuses.c.in", "name", library->about->name, "NAME",
                         library->about->upper_name, "names", names->str, "describers",
                         describers->str, "ask", ask ? ask : "(void)status;", NULL);
}

static bool needs_statuses(const Library *library) {
    if (!library->status)
        return false;
    EACH(Describer, describer, library->status->describers)
        if (describer->function->chosen)
            return true;
    return library->checked;
}

static const char *arity_macros(const Writer *self) {
    GString *out = pool_string();
    for (guint count = 0; count < self->arities->len; count++) {
        if (!g_array_index(self->arities, bool, count))
            continue;
        GPtrArray *types = pool_array(), *parameters = pool_array();
        GString *arguments = pool_string();
        for (guint i = 1; i <= count; i++) {
            g_ptr_array_add(types, pool_printf("t%u", i));
            g_ptr_array_add(parameters, pool_printf("t%u a%u", i, i));
            g_string_append_printf(arguments, " %s(a%u)", i == 1 ? "first" : "later", i);
        }
        g_string_append_printf(out, "#define CUDA_DYN_PARAMETERS_%u(%s) %s\n", count,
                               count ? array_join(types, ", ") : "none",
                               count ? array_join(parameters, ", ") : "void");
        g_string_append_printf(out, "#define CUDA_DYN_ARGUMENTS_%u(first, later)%s\n", count,
                               arguments->str);
    }
    return out->str;
}

Stubs emit_stubs(const Model *model) {
    Writer self = {model,
                   eraser_new(),
                   pool_own(g_array_new(FALSE, TRUE, sizeof(bool)), (GDestroyNotify)g_array_unref),
                   pool_pointers(),
                   pool_string(),
                   pool_array()};
    EACH(Library, library, model->libraries)
        g_ptr_array_extend(self.address_types,
                           description_list(library->about, "library", "address-types"), NULL,
                           NULL);
    Stubs stubs = {0};
    GString *functions = pool_string(), *statuses = pool_string();
    GHashTable *written = pool_names();
    EACH(Library, library, model->libraries) {
        if (!library->chosen)
            continue;
        if (needs_statuses(library))
            g_string_append(statuses, status_section(&self, library));
        g_string_append_printf(functions, "\n/* %s */\n", library->about->name);
        EACH(Decl, decl, model->decls)
            if (decl->chosen && decl->symbol && library_of(decl) == library &&
                !describer_of(decl) && g_hash_table_add(written, (char *)decl->symbol)) {
                append_function(&self, functions, decl);
                stubs.has_variadic |= decl->type->variadic || decl->unprototyped;
            }
    }
    stubs.functions = functions->str;
    stubs.statuses = statuses->str;
    stubs.types = self.eraser.definitions->str;
    stubs.arities = arity_macros(&self);
    stubs.enums = self.enum_tables->str;
    return stubs;
}
