#include "scan/prototypes.h"

#include "base/template.h"
#include "base/tokens.h"

/* Those that change what a call does, or what the compiler knows of it and warns about. */
static const char call_attributes[] =
    "alloc_align alloc_size always_inline const constructor destructor error format format_arg "
    "malloc nonnull pure returns_nonnull returns_twice sentinel target unavailable "
    "warn_unused_result warning";

/* libclang prints each attribute apart, as __attribute__((NAME, [[NAME or [[gnu::NAME. Returns the
 * index of the name, or 0 if no attribute begins at `index`. */
static long attribute_at(GPtrArray *tokens, long index) {
    if (same(token_at(tokens, index), "__attribute__"))
        return index + 3;
    if (!same(token_at(tokens, index), "[") || !same(token_at(tokens, index + 1), "["))
        return 0;
    for (index += 2; same(token_at(tokens, index), "gnu") || *token_at(tokens, index) == ':';)
        index++;
    return index;
}

/* In a spelling that GCC takes too, and that no macro such as `printf` can change. */
static const char *spell(GPtrArray *tokens, long index) {
    const char *name = token_at(tokens, index);
    GPtrArray *arguments = pool_array();
    if (same(token_at(tokens, index + 1), "("))
        for (index += 2; index < (long)tokens->len && !same(token_at(tokens, index), ")"); index++)
            if (!same(token_at(tokens, index), ","))
                g_ptr_array_add(arguments, (char *)token_at(tokens, index));
    if (same(name, "malloc") && arguments->len > 0) /* which names a function that frees */
        return NULL;
    if (same(name, "format"))
        arguments->pdata[0] = pool_printf("__%s__", (char *)arguments->pdata[0]);
    if (same(name, "sentinel") && arguments->len > 1)
        g_ptr_array_set_size(arguments, 1);
    if (arguments->len == 0 || same(name, "warn_unused_result"))
        return pool_printf("__%s__", name);
    return pool_printf("__%s__(%s)", name, array_join(arguments, ", "));
}

const char *add_call_attributes(const char *known, CXCursor declaration) {
    if (!clang_Cursor_hasAttrs(declaration))
        return known;
    GPtrArray *tokens = tokenize_string(print_cursor(declaration, false)), *found = pool_array();
    const char *text = known ? known : "", *nodiscard = prefixed("CUDA_DYN_NODISCARD_ ");
    int depth = 0; /* those within parentheses are a parameter's */
    EACH(Token, token, tokens) {
        long index = depth == 0 ? attribute_at(tokens, token_index) : 0;
        const char *name = index ? token_at(tokens, index) : "";
        const char *spelled = is_one_of(name, call_attributes) ? spell(tokens, index) : NULL;
        if (spelled && !strstr(text, spelled))
            array_add_once(found, spelled);
        if (same(name, "nodiscard") && !g_str_has_prefix(text, nodiscard))
            text = pool_printf("%s%s", nodiscard, text);
        depth += same(token->text, "(") - same(token->text, ")");
    }
    if (found->len > 0)
        text = pool_printf(prefixed("%sCUDA_DYN_ATTRIBUTE_(%s) "), text, array_join(found, ", "));
    return *text ? text : NULL;
}

bool spells_parameters(const Type *type) {
    return type && (type->kind == TYPE_FUNCTION || spells_parameters(type->inner));
}

/* In libclang's order, where those of a function that is returned come first. */
static void list_parameters(const Type *type, GPtrArray *parameters) {
    if (type->inner)
        list_parameters(type->inner, parameters);
    if (type->kind == TYPE_FUNCTION)
        g_ptr_array_extend(parameters, type->parameters, NULL, NULL);
}

void name_parameters(Type *type, CXCursor declaration) {
    if (!spells_parameters(type))
        return;
    GPtrArray *parameters = pool_array();
    list_parameters(type, parameters);
    g_autoptr(GArray) written = children_of_kind(declaration, CXCursor_ParmDecl);
    if (written->len != parameters->len) /* as after typeof */
        return;
    EACH(Member, parameter, parameters) {
        CXCursor cursor = g_array_index(written, CXCursor, parameter_index);
        parameter->name = take_string(clang_getCursorSpelling(cursor));
        name_parameters(parameter->type, cursor);
    }
}
