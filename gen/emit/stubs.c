#include "emit/stubs.h"

#include "base/template.h"
#include "emit/erase.h"
#include "emit/parts.h"
#include "model/syntax.h"
#include "resolve/linkage.h"

/* The erased types that several functions share. */
typedef struct {
    const char *name;
    const char *kind, *result; /* the result's kind and type */
    const char *parameters;
    bool is_described;     /* an error-string function has it, which needs no caller */
    bool is_called;        /* by a typed stub */
    bool is_always_called; /* even where most stubs are assembly */
} Signature;

typedef struct {
    Eraser eraser;
    GHashTable *signatures; /* by their text */
    GPtrArray *signature_list;
    GString *scratch;
    GHashTable *openings;   /* "AS_...(type, " for each Type, which many parameters share */
    GHashTable *enums;      /* the name of each table of names, by its enumerators */
    GHashTable *enum_names; /* those names, as a set */
    GString *names;         /* where new tables go */
    GPtrArray *address_types;
} Writer;

/* Writes a table of names the first time. Returns its own name, which is the type's if that is
 * free. */
static const char *names_table(Writer *self, GPtrArray *members, const char *type, bool is_wide) {
    char *name = g_hash_table_lookup(self->enums, members);
    if (name)
        return name;
    for (name = (char *)type; !g_hash_table_add(self->enum_names, name);)
        name = pool_printf("%s_%u", type, g_hash_table_size(self->enum_names));
    g_hash_table_insert(self->enums, members, name);
    append(self->names, prefixed("\n#define CUDA_DYN_NAMES_"), name, "(NAME)", NULL);
    EACH(Member, member, members)
        append(self->names, " \\\n    NAME(", member->name, ", ",
               decimal(is_wide ? MAX(member->value, -G_MAXINT64) : (int32_t)member->value), ")",
               NULL);
    append(self->names, prefixed("\nCUDA_DYN_NAMES("), name, ")\n", NULL);
    return name;
}

static const char *enum_table(Writer *self, const Decl *tag) {
    const Decl *named = tag->alias ? tag->alias : tag->own_typedef ? tag->own_typedef : tag;
    return names_table(self, tag->members, named->name ? named->name : "unnamed", tag->size == 8);
}

static const char *status_table(Writer *self, const Library *library) {
    const Status *status = library->status;
    return names_table(self, status->names,
                       strchr(status->spelling, ' ') || !status->decl
                           ? pool_printf("%s_status", library->about->name)
                           : status->spelling,
                       false);
}

static const char *how_to_print(const Writer *self, const Type *type) {
    const Type *plain = type_resolve(type);
    const Decl *record = type_tag(plain);
    if (record) {
        bool words =
            record->kind == DECL_STRUCT && record->size == 4 * (int64_t)record->members->len;
        EACH(Member, field, record->members)
            words &= same(type_resolve(field->type)->spelling, "unsigned int") && field->bits < 0;
        return words && record->size > 0 ? "WORDS" : "BYTES";
    }
    EACH(const char, name, self->address_types)
        if (plain->kind == TYPE_UNSIGNED && type_is_typedef(type, name))
            return "ADDRESS";
    static const char *const ways[] = {
        [TYPE_VOID] = "NOTHING",    [TYPE_SIGNED] = "SIGNED", [TYPE_UNSIGNED] = "UNSIGNED",
        [TYPE_FLOAT] = "REAL",      [TYPE_WIDE] = "BYTES",    [TYPE_EXOTIC] = "BYTES",
        [TYPE_POINTER] = "ADDRESS", [TYPE_ARRAY] = "ADDRESS", [TYPE_FUNCTION] = "ADDRESS"};
    return ways[plain->kind];
}

static const char *traced_opening(Writer *self, const Type *type) {
    const Decl *tag = type_tag(type);
    bool is_enum = tag && !is_record(tag);
    const char *spelling = is_enum ? enum_table(self, tag) : syntax_declare(type, "");
    return pool_printf("AS_%s(%s, ", is_enum ? "ENUM" : how_to_print(self, type),
                       strchr(spelling, '{') ? "unnamed" : spelling);
}

static void append_traced(Writer *self, GString *out, const Type *type, const char *name) {
    const char *opening = g_hash_table_lookup(self->openings, type);
    if (!opening) {
        opening = traced_opening(self, type);
        g_hash_table_insert(self->openings, (void *)type, (char *)opening);
    }
    append(out, opening, name, ")", NULL);
}

static void append_declaration(Writer *self, GString *out, const Decl *function) {
    enum { WIDTH = 64 };
    size_t line = out->len;
    if (returns_status(function))
        append(out, "AS_ENUM(", status_table(self, library_of(function)), ", ",
               function->public_name, ")", NULL);
    else if (function->never_returns)
        append(out, "AS_NOTHING(void, ", function->public_name, ")", NULL);
    else
        append_traced(self, out, function->type->inner, function->public_name);
    EACH(Member, parameter, function->type->parameters) {
        bool is_full = out->len - line > WIDTH;
        g_string_append(out, is_full ? "\n    " : " ");
        line = is_full ? out->len : line;
        append_traced(self, out, parameter->type,
                      *parameter->name ? parameter->name : pool_printf("#%u", parameter_index + 1));
    }
}

/* One of the kinds that src/dispatch/stubs.h lists. */
static const char *result_kind(Writer *self, const Decl *function) {
    const Status *status = returns_status(function) ? library_of(function)->status : NULL;
    guint place = 0;
    if (status && status->field && g_ptr_array_find(status->decl->members, status->field, &place))
        return pool_printf("STATUS_IN(%s, %s)", erase(&self->eraser, status->field->type),
                           erased_field_name(place));
    if (status)
        return "STATUS";
    if (function->never_returns)
        return "NO_RETURN";
    if (function->missing_result)
        return pool_printf("NUMBER(%d)", function->missing_result);
    return type_resolve(function->type->inner)->kind == TYPE_VOID ? "NOTHING" : "VALUE";
}

/* `kind`, with what the function stores through its last parameter. */
static const char *with_stored_status(Writer *self, const Decl *function, const char *kind) {
    if (!function->stored_type)
        return kind;
    return pool_printf("STORING(%s, %s, %s, a%u, %s)", kind,
                       function->stored_status ? kind : "STATUS",
                       erase(&self->eraser, function->stored_type), function->type->parameters->len,
                       function->stored_status ? decimal(function->stored_status) : "instead");
}

static Signature *signature_of(Writer *self, const Decl *function) {
    const char *kind = function->never_returns    ? "NOTHING"
                       : function->missing_result ? "STATUS"
                                                  : result_kind(self, function);
    kind = with_stored_status(self, function, kind);
    const char *result =
        function->never_returns ? "void" : erase(&self->eraser, function->type->inner);
    GString *key = g_string_truncate(self->scratch, 0);
    append(key, kind, result, NULL);
    EACH(Member, parameter, function->type->parameters)
        append(key, ",", erase(&self->eraser, parameter->type), NULL);
    Signature *signature = g_hash_table_lookup(self->signatures, key->str);
    if (signature)
        return signature;
    GString *parameters = pool_string();
    EACH(Member, parameter, function->type->parameters)
        append(parameters, parameter_index ? " later(" : " first(",
               erase(&self->eraser, parameter->type), ", a", decimal(parameter_index + 1), ")",
               NULL);
    signature = POOL_NEW(Signature);
    *signature = (Signature){.name = pool_printf("signature_%u", self->signature_list->len),
                             .kind = kind,
                             .result = result,
                             .parameters = parameters->len ? parameters->str : " none"};
    g_hash_table_insert(self->signatures, pool_copy(key->str, key->len), signature);
    g_ptr_array_add(self->signature_list, signature);
    return signature;
}

/* Only C can give zero as a struct or a wide number, or store through a parameter. */
static bool is_always_typed(const Decl *function) {
    return returns_wide(function) || function->stored_type;
}

static void append_function(Writer *self, GString *out, const Decl *function) {
    bool variadic = function->type->variadic, typed = is_always_typed(function);
    Signature *signature = variadic ? NULL : signature_of(self, function);
    if (signature) {
        signature->is_called = true;
        signature->is_always_called |= typed;
    }
    append(out, prefixed("CUDA_DYN_"),
           variadic                 ? "VARIADIC("
           : typed                  ? "TYPED("
           : function->unprototyped ? "UNPROTOTYPED("
                                    : "FUNCTION(",
           library_of(function)->about->name, ", ", function->symbol, ", /* since */ ",
           decimal(function->since <= G_MAXUINT16 ? function->since : 0), ", ",
           with_stored_status(self, function, result_kind(self, function)), ", ",
           signature ? signature->name : "no_signature", ",\n    ", NULL);
    append_declaration(self, out, function);
    g_string_append(out, ")\n");
}

static void append_describer(Writer *self, GString *out, const Describer *describer) {
    static const char *const calls[] = {
        [RETURNS_STRING] = "cuda_dyn_return_string(&self, (int)a1)",
        [STORES_STRING] = "cuda_dyn_store_string(&self, (int)a1, a2)",
        [RETURNS_MESSAGE] = "cuda_dyn_return_message(&self, a1)",
        [COPIES_MESSAGE] = "cuda_dyn_copy_message(&self, a1, (size_t)a2)"};
    const Decl *function = describer->function;
    Signature *signature = signature_of(self, function);
    signature->is_described = true;
    g_string_append_printf(
        out,
        prefixed(
            "CUDA_DYN_%s_DESCRIBER(%s, %s, %s, %s,\n    %s, cuda_dyn_names_%s, /* explains */ %d)\n"),
        function->chosen ? "PUBLIC" : "PRIVATE", library_of(function)->about->name,
        function->symbol, signature->kind, signature->name, prefixed(calls[describer->form]),
        status_table(self, library_of(function)), describer->explains);
}

/* The statuses that are no failure only from some functions. cuda_dyn.h tests for the others. */
static const char *exceptions(const Library *library) {
    GString *out = pool_string();
    EACH(Success, success, library->status->successes)
        if (success->functions)
            append(out, out->len ? "\n" : "", "    if (", success_test(success, "status"),
                   prefixed(" &&\n        cuda_dyn_may_be_from(&cuda_dyn_state_"),
                   library->about->name, ", call, symbol,\n            \"",
                   array_join(success->functions, "\\0\"\n            \""),
                   success->functions->len ? "\\0" : "", "\"))\n        return;", NULL);
    return out->str;
}

/* A failure report asks the library through the stub, which a static runtime replaces. */
static const char *question_to(Writer *self, const Describer *describer) {
    const Member *status = describer->function->type->parameters->pdata[0];
    const char *call = pool_printf(prefixed("cuda_dyn_stub_%s((%s)status"),
                                   describer->function->symbol, erase(&self->eraser, status->type));
    return describer->form == RETURNS_STRING ? pool_printf("text = (const char *)%s);", call)
                                             : pool_printf("%s, &text);", call);
}

static const char *status_section(Writer *self, const Library *library) {
    GString *describers = pool_string();
    const char *ask = NULL;
    EACH(Describer, describer, library->status->describers) {
        bool serves_reports = !ask && describer->form <= STORES_STRING;
        if (describer->function->chosen || serves_reports)
            append_describer(self, describers, describer);
        if (serves_reports)
            ask = question_to(self, describer);
    }
    return template_fill("templates/source_parts.c.in#statuses", "name", library->about->name, "id",
                         decimal(library->about->id), "names", status_table(self, library),
                         "describers", describers->str, "exceptions", exceptions(library), "ask",
                         ask ? ask : "(void)status;", NULL);
}

static bool needs_statuses(const Library *library) {
    if (!library->status)
        return false;
    EACH(Describer, describer, library->status->describers)
        if (describer->function->chosen)
            return true;
    return library->checked;
}

/* Most signatures serve only when all stubs are typed, and are cheaper to skip than to read. */
static const char *signature_definitions(const Writer *self) {
    GString *always = pool_string(), *if_typed = pool_string();
    EACH(Signature, signature, self->signature_list) {
        append(signature->is_described || signature->is_always_called ? always : if_typed,
               prefixed("#define CUDA_DYN_"), signature->name, "(none, first, later)",
               signature->parameters, prefixed("\nCUDA_DYN_SIGNATURE("), signature->name, ", ",
               signature->result, ")\n", NULL);
        if (signature->is_called)
            append(signature->is_always_called ? always : if_typed, prefixed("CUDA_DYN_CALLER("),
                   signature->name, ", ", signature->kind, ")\n", NULL);
    }
    if (if_typed->len > 0)
        append(always, prefixed("#ifdef CUDA_DYN_ALL_TYPED\n"), if_typed->str, "#endif\n", NULL);
    return always->str;
}

/* A header's .symver makes a program's objects ask for "symbol@VERSION", so the stub answers to
 * that too. */
static const char *versioned_names(const Model *model) {
    GString *out = pool_string();
    EACH(Decl, decl, model->decls)
        if (decl->chosen && decl->symbol && has_version_from_header(decl))
            append(out, "__asm__(\".symver ", decl->symbol, ", ", decl->symbol_version, "\");\n",
                   NULL);
    return out->len ? pool_printf("\n#ifdef __ELF__\n%s#endif\n", out->str) : "";
}

Stubs emit_stubs(const Model *model) {
    Writer self = {.eraser = eraser_new(),
                   .signatures = pool_names(),
                   .signature_list = pool_array(),
                   .scratch = pool_string(),
                   .openings = pool_pointers(),
                   .enums = pool_pointers(),
                   .enum_names = pool_names(),
                   .names = pool_string(),
                   .address_types = pool_array()};
    EACH(Library, library, model->libraries)
        g_ptr_array_extend(self.address_types, library->about->address_types, NULL, NULL);
    Stubs stubs = {.versioned_names = versioned_names(model)};
    GString *statuses = pool_string(), *typed = pool_string(), *functions = pool_string();
    EACH(Library, library, model->libraries)
        if (library->chosen && needs_statuses(library))
            g_string_append(statuses, status_section(&self, library));
    const char *status_names = self.names->str;
    self.names = pool_string();
    GHashTable *written = pool_names();
    EACH(Library, library, model->libraries) {
        if (!library->chosen)
            continue;
        append(functions, prefixed("\nCUDA_DYN_TRAMPOLINE("), library->about->name, ")\n", NULL);
        EACH(Decl, decl, model->decls)
            if (decl->data_symbol && library_of(decl) == library)
                g_string_append(typed, emit_data_entry(decl));
            else if (decl->chosen && decl->symbol && library_of(decl) == library &&
                     !describer_of(decl) && g_hash_table_add(written, (char *)decl->symbol)) {
                append_function(&self, is_always_typed(decl) ? typed : functions, decl);
                stubs.has_variadic |= decl->type->variadic || decl->unprototyped;
            }
    }
    /* C comes first, since the assembly changes sections without telling the compiler. */
    stubs.functions = pool_printf("%s%s", typed->str, functions->str);
    stubs.statuses = statuses->str;
    stubs.names = pool_printf(prefixed("%s\n#ifdef CUDA_DYN_TRACE%s\n#endif\n"), status_names,
                              self.names->str);
    stubs.types = self.eraser.definitions->str;
    stubs.signatures = signature_definitions(&self);
    return stubs;
}
