/* Has libclang compile text that the generator writes: to check it, or for the values of constants.
 *
 * libclang evaluates only what it has parsed, and parsing the headers again would double the time
 * of a run. So it gets a few lines that are written from the model: the expressions, and before
 * them only the macros, enumerators, types and constants that they lead to. */
#include "scan/scan.h"

#include "model/macros.h"
#include "model/syntax.h"
#include "scan/c_library.h"

#define VALUE_PREFIX "cuda_dyn_value_"

typedef struct {
    const Model *model;
    GHashTable *followed;
    GPtrArray *pending; /* the tokens of macros and constants, still to be followed */
    GString *types, *macros;
} Context;

/* Of a type, only its size, alignment and signedness can matter. */
static const char *stand_in_for(const Type *type, const char *name) {
    type = type_resolve(type);
    const Decl *tag = type_tag(type);
    if (type->kind == TYPE_ARRAY)
        return stand_in_for(type->inner, pool_printf("%s[%s]", name, decimal(MAX(type->size, 0))));
    if (type->inner || (tag && !tag->members))
        return pool_printf("void *%s", name);
    if (tag && is_record(tag))
        return pool_printf("struct { _Alignas(%d) char bytes[%s]; } %s", (int)tag->actual_alignment,
                           decimal(tag->size), name);
    const char *spelling = (tag ? tag->type : type)->spelling;
    return pool_printf("%s %s", same(spelling, "bool") ? "_Bool" : spelling, name);
}

static void add_tag(Context *self, Decl *tag) {
    const char *member = stand_in_for(&(Type){TYPE_NAMED, .decl = tag}, "");
    if (tag->members && is_record(tag))
        append(self->types, syntax_keyword(tag), " ", tag->name, " { ", member, "whole; };\n",
               NULL);
    else if (tag->members)
        append(self->types, "enum ", tag->name, " : ", member, ";\n", NULL);
}

static void add_declaration(Context *self, const Decl *decl, const char *name) {
    if (decl->kind == DECL_TYPEDEF) {
        append(self->types, "typedef ", stand_in_for(decl->type, name), ";\n", NULL);
    } else if (decl->kind == DECL_VARIABLE && decl->body && *decl->body) {
        /* As a macro, it need not come after the constants that it uses. */
        append(self->macros, "#define ", name, " ((", stand_in_for(decl->type, ""), ")(",
               tokens_text(tokenize_string(decl->body)), "))\n", NULL);
        g_ptr_array_add(self->pending, tokenize_string(decl->body));
    } else if (decl->kind == DECL_ENUM) {
        EACH(Member, enumerator, decl->members)
            if (same(enumerator->name, name))
                append(self->types, "enum { ", name, " = ", decimal(enumerator->value), " };\n",
                       NULL);
    }
}

static void follow(Context *self, const char *name) {
    const Macro *macro = macro_find(self->model->macros_by_name, name);
    const Decl *decl = g_hash_table_lookup(self->model->names, name);
    Decl *tag = g_hash_table_lookup(self->model->tags, name);
    if (tag)
        add_tag(self, tag);
    if (decl)
        add_declaration(self, decl, name);
    if (macro) {
        append(self->macros, "#define ", macro_definition(macro), "\n", NULL);
        g_ptr_array_add(self->pending, macro_body(macro));
    }
}

static char *source_for(const Model *model, GPtrArray *expressions) {
    Context self = {model, pool_names(), pool_array(), pool_string(), pool_string()};
    GString *values = pool_string();
    EACH(const char, expression, expressions) {
        GPtrArray *tokens = tokenize_string(expression);
        GPtrArray *pasted = macros_expand((Scope){.table = model->macros_by_name}, tokens);
        g_ptr_array_add(self.pending, tokens);
        g_ptr_array_add(self.pending, pasted ? pasted : tokens);
        g_string_append_printf(values, "const __auto_type " VALUE_PREFIX "%u = (%s) | 0;\n",
                               expression_index, tokens_text(tokens));
    }
    EACH(GPtrArray, tokens, self.pending)
        EACH(Token, token, tokens)
            if (token->kind == TOKEN_NAME && g_hash_table_add(self.followed, (char *)token->text))
                follow(&self, token->text);
    return pool_printf("%s%s%s", self.types->str, self.macros->str, values->str);
}

static int64_t *value_of(CXCursor variable) {
    CXEvalResult result = clang_Cursor_Evaluate(variable);
    int64_t *value =
        result && clang_EvalResult_getKind(result) == CXEval_Int ? POOL_NEW(int64_t) : NULL;
    if (value)
        *value = clang_EvalResult_getAsLongLong(result);
    if (result)
        clang_EvalResult_dispose(result);
    return value;
}

void scan_constants(const Model *model, GPtrArray *expressions, GHashTable *values) {
    Parse *parse = parse_new("cuda-dyn-values.c", "c");
    c_library_add(parse, model->request && model->request->for_windows);
    g_ptr_array_add(parse->arguments, "-ferror-limit=0");
    parse_text(parse, source_for(model, expressions));
    g_autoptr(GArray) cursors = children_of(clang_getTranslationUnitCursor(parse->unit));
    for (guint i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        const char *name = take_string(clang_getCursorSpelling(cursor));
        guint64 index = 0;
        if (g_str_has_prefix(name, VALUE_PREFIX) &&
            g_ascii_string_to_unsigned(name + strlen(VALUE_PREFIX), 10, 0, expressions->len - 1,
                                       &index, NULL))
            g_hash_table_insert(values, expressions->pdata[index], value_of(cursor));
    }
    parse_dispose(parse);
}

static const char *describe(const CompileError *error, const char *text) {
    unsigned offset = 0, column = 1;
    if (!clang_Location_isInSystemHeader(error->location))
        clang_getExpansionLocation(error->location, NULL, NULL, &column, &offset);
    const char *line = offset ? text + offset - (column - 1) : "";
    return pool_printf("  %.*s\n  %.500s", (int)MIN(strcspn(line, "\n"), 500), line,
                       error->message);
}

const char *scan_first_error(const Model *model, const char *text, GPtrArray *include_dirs,
                             bool as_cxx) {
    Parse *parse = parse_new(IN_MEMORY "standalone.c", as_cxx ? "c++" : "c");
    c_library_add(parse, model->request->for_windows);
    /* Older versions of libclang only warn of an undeclared function. */
    parse_treat_as_error(parse, "implicit-function-declaration");
    g_ptr_array_add(parse->arguments, as_cxx ? "-std=gnu++17" : "-std=gnu11");
    parse_add_arguments(parse, "-I", include_dirs);
    parse_text(parse, text);
    GPtrArray *errors = errors_in(parse->unit);
    const char *error = errors->len > 0 ? describe(errors->pdata[0], text) : NULL;
    parse_dispose(parse);
    return error;
}
