#include "emit/stubs.h"

#include "base/template.h"
#include "emit/erase.h"

/* The erased types that several functions share. */
typedef struct {
    const char *number;
    const char *kind, *result; /* the result's kind and type */
    const char *parameters;
    bool is_described;     /* an error-string function has it, which needs no caller */
    bool is_called;        /* by a typed stub */
    bool is_always_called; /* by an assembly stub too */
} Shape;

typedef struct {
    Eraser eraser;
    GHashTable *shapes; /* by their text */
    GPtrArray *shape_list;
    GString *scratch;
    unsigned slots;
    GHashTable *enums; /* their "e<number>", by list of enumerators */
    GString *enum_tables;
    GPtrArray *address_types;
} Writer;

static void append_names(GString *out, GPtrArray *names, bool is_wide, const char *indent) {
    EACH(Member, name, names)
        append(out, "\n", indent, "\"", decimal(is_wide ? name->value : (int32_t)name->value), "=",
               name->name, "\\0\"", NULL);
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

static Shape *shape_of(Writer *self, const Decl *function) {
    const char *kind = result_kind(function), *result = erase(&self->eraser, function->type->inner);
    GString *key = g_string_truncate(self->scratch, 0);
    append(key, kind, result, NULL);
    EACH(Member, parameter, function->type->parameters)
        append(key, ",", erase(&self->eraser, parameter->type), NULL);
    Shape *shape = g_hash_table_lookup(self->shapes, key->str);
    if (shape)
        return shape;
    GString *parameters = pool_string();
    EACH(Member, parameter, function->type->parameters)
        append(parameters, parameter_index ? " later(" : " first(",
               erase(&self->eraser, parameter->type), ", a", decimal(parameter_index + 1), ")",
               NULL);
    shape = POOL_NEW(Shape);
    *shape = (Shape){.number = decimal(self->shape_list->len),
                     .kind = kind,
                     .result = result,
                     .parameters = parameters->len ? parameters->str : " none"};
    g_hash_table_insert(self->shapes, pool_copy(key->str, key->len), shape);
    g_ptr_array_add(self->shape_list, shape);
    return shape;
}

static void append_function(Writer *self, GString *out, const Decl *function) {
    bool variadic = function->type->variadic, wide = returns_wide(function);
    append(out, "CUDA_DYN_",
           variadic                 ? "VARIADIC("
           : wide                   ? "WIDE("
           : function->unprototyped ? "UNPROTOTYPED("
                                    : "FUNCTION(",
           NULL);
    if (!variadic) {
        Shape *shape = shape_of(self, function);
        shape->is_called = true;
        shape->is_always_called |= wide;
        append_signature(self, out, function);
        append(out, ",\n    ", shape->result, ", ", shape->number, ", ", NULL);
    }
    append(out, library_of(function)->about->name, ", ", function->symbol, ", ",
           decimal(self->slots++), ", ", decimal(function->since), ", ", result_kind(function),
           ")\n", NULL);
}

static void append_describer(Writer *self, GString *out, const Describer *describer) {
    static const char *const helpers[] = {[RETURNS_STRING] = "return_string",
                                          [STORES_STRING] = "store_string",
                                          [RETURNS_MESSAGE] = "return_message",
                                          [COPIES_MESSAGE] = "copy_message"};
    const Decl *function = describer->function;
    Shape *shape = shape_of(self, function);
    shape->is_described = true;
    g_string_append_printf(
        out, "CUDA_DYN_%s_DESCRIBER(%s, %s, %u, %s, %s, %s,\n    cuda_dyn_%s, %d)\n",
        function->chosen ? "PUBLIC" : "PRIVATE", library_of(function)->about->name,
        function->symbol, self->slots++, shape->kind, shape->result, shape->number,
        helpers[describer->shape], describer->explains);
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
    return template_fill("templates/statuses.c.in", "name", library->about->name, "id",
                         decimal(library->about->id), "names", names->str, "describers",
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

/* Most shapes serve only when all stubs are typed, and are cheaper to skip than to read. */
static const char *shape_definitions(const Writer *self) {
    GString *always = pool_string(), *if_typed = pool_string();
    EACH(Shape, shape, self->shape_list) {
        append(shape->is_described || shape->is_always_called ? always : if_typed,
               "#define CUDA_DYN_SHAPE_", shape->number, "(none, first, later)", shape->parameters,
               "\n", NULL);
        if (shape->is_called)
            append(shape->is_always_called ? always : if_typed, "CUDA_DYN_CALLER(", shape->number,
                   ", ", shape->kind, ", ", shape->result, ")\n", NULL);
    }
    if (if_typed->len > 0)
        append(always, "#ifdef CUDA_DYN_ALL_TYPED\n", if_typed->str, "#endif\n", NULL);
    return always->str;
}

Stubs emit_stubs(const Model *model) {
    Writer self = {.eraser = eraser_new(),
                   .shapes = pool_names(),
                   .shape_list = pool_array(),
                   .scratch = pool_string(),
                   .enums = pool_pointers(),
                   .enum_tables = pool_string(),
                   .address_types = pool_array()};
    EACH(Library, library, model->libraries)
        g_ptr_array_extend(self.address_types, library->about->address_types, NULL, NULL);
    Stubs stubs = {0};
    GString *functions = pool_string(), *statuses = pool_string();
    GHashTable *written = pool_names();
    EACH(Library, library, model->libraries) {
        if (!library->chosen)
            continue;
        if (needs_statuses(library))
            g_string_append(statuses, status_section(&self, library));
        append(functions, "\nCUDA_DYN_DOOR(", library->about->name, ")\n", NULL);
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
    stubs.shapes = shape_definitions(&self);
    stubs.slots = self.slots;
    stubs.enums = self.enum_tables->str;
    return stubs;
}
