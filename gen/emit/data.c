/* The libraries' data symbols. In cuda_dyn.h each is a macro over a function, as errno is. That
 * function is in cuda_dyn.c, and gives the symbol's address, or a stand-in if it is missing. */
#include "base/template.h"
#include "emit/parts.h"
#include "emit/vendor.h"
#include "model/syntax.h"

/* The bytes that stand in for an array or a struct whose size the headers do not give. */
enum { UNKNOWN_SIZE = 65536 };

static const char *type_definition(const Decl *variable) {
    const char *name = pool_printf(prefixed("cuda_dyn_type_of_%s"), variable->name);
    const char *spelled = syntax_declare(variable->type, name);
    /* An anonymous struct that is written out again is another type. */
    return strchr(spelled, '{')
               ? pool_printf(prefixed("CUDA_DYN_TYPE_OF_(%s) %s"), variable->name, name)
               : spelled;
}

static void append_copy(GString *out, const Model *model, const Decl *function,
                        const char *ending) {
    Decl copy = *function;
    copy.name = pool_printf(prefixed("cuda_dyn_inline_%s"), function->name);
    GString *text = g_string_append(pool_string(), "static inline ");
    syntax_prototype(text, &copy);
    g_string_append(text, ending);
    g_string_append(out, emit_unless_absent(model, library_of(function), text->str));
}

static const char *variable_macro(const Decl *variable) {
    const char *name = variable->name;
    return pool_printf(
        prefixed(
            "\ntypedef %s;\n#undef %s\nCUDA_DYN_DATA_(%s)\n#define %s (*cuda_dyn_data_%s())\n"),
        type_definition(variable), name, name, name, name);
}

const char *emit_data_macros(const Model *model) {
    GString *variables = pool_string(), *declared = pool_string(), *defined = pool_string();
    EACH(Decl, decl, model->decls) {
        const char *name = decl->name;
        if (decl->data_symbol && library_of(decl)->chosen)
            g_string_append(variables,
                            emit_unless_absent(model, library_of(decl), variable_macro(decl)));
        if (!decl->reads_data || !decl->chosen || decl->visibility != SEEN_IN_C)
            continue;
        append_copy(declared, model, decl,
                    pool_printf(prefixed(";\n#define %s cuda_dyn_inline_%s\n"), name, name));
        append_copy(defined, model, decl, pool_printf(" %s\n", decl->body));
    }
    if (variables->len + declared->len == 0)
        return "";
    const char *copies = declared->len ? pool_printf("\n%s\n%s", declared->str, defined->str) : "";
    return template_fill("templates/header_parts.h.in#data", "lines",
                         emit_quietly(pool_printf("%s%s", variables->str, copies)), NULL);
}

/* 0 for what a program cannot read: void, or a struct that the headers keep opaque. */
static int64_t size_pointed_to(const Type *pointee) {
    const Decl *tag = type_tag(pointee);
    if (pointee->kind == TYPE_VOID || (tag && !tag->members))
        return 0;
    return MAX(tag ? tag->size : 0, UNKNOWN_SIZE); /* it may point to the first of many */
}

const char *emit_data_entry(const Decl *variable) {
    const Type *type = type_resolve(variable->type);
    const Type *pointee = type->kind == TYPE_POINTER ? type_resolve(type->inner) : NULL;
    const char *stand_in = "ZEROS";
    int64_t size = variable->size > 0 ? variable->size : UNKNOWN_SIZE;
    if (pointee && pointee->kind == TYPE_FUNCTION) {
        stand_in = "FUNCTION_POINTER";
    } else if (pointee && size_pointed_to(pointee) > 0) {
        stand_in = "POINTER_TO_ZEROS";
        size = size_pointed_to(pointee);
    }
    return pool_printf(prefixed("CUDA_DYN_DATA_SYMBOL(%s, %s, %s, %s, %s)\n"),
                       library_of(variable)->about->name, variable->name,
                       c_literal(variable->data_symbol), stand_in, decimal(size));
}
