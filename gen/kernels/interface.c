#include "kernels/interface.h"

#include "base/tokens.h"
#include "model/syntax.h"

Interface *interface_new(const KernelSource *source) {
    Interface *self = POOL_NEW(Interface);
    *self = (Interface){source,       pool_array(), pool_array(), pool_array(),
                        pool_array(), pool_array(), pool_array(), pool_array()};
    return self;
}

Decl *drop_tag(Decl *tag) {
    tag->alias = POOL_NEW(Decl);
    *tag->alias = (Decl){DECL_TYPEDEF, g_steal_pointer(&tag->name), .type = type_new(TYPE_NAMED)};
    tag->alias->type->decl = tag;
    return tag->alias;
}

const char *name_for_c(const char *name) {
    char *plain = g_strcanon(pool_printf("%s", name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    /* After the keywords come the macros of <complex.h> and <windows.h>. */
    return is_one_of(plain, "restrict typeof typeof_unqual I complex near far")
               ? pool_printf("%s_", plain)
               : plain;
}

const char *definition_text(const Definition *definition) {
    const Decl *decl = definition->decl, *body = definition->body;
    GString *text = pool_string();
    syntax_define(text, decl, body && body->alias ? body : NULL);
    if (body && body == decl &&
        !definition->declared_ahead) /* as in C++, the bare name is a type too */
        append(text, "typedef ", syntax_keyword(decl), " ", decl->name, " ", decl->name, ";\n",
               NULL);
    else if (body && body != decl && !body->alias)
        syntax_define(text, body, NULL);
    if (!definition->real_type)
        return text->str;
    return pool_printf("#if %s\ntypedef struct %s %s;\n#else\n%s#endif\n",
                       definition->real_type_condition, definition->real_type, decl->name,
                       text->str);
}

const char *slot_sizes_text(GPtrArray *slots) {
    GPtrArray *sizes = pool_array();
    EACH(Slot, slot, slots)
        g_ptr_array_add(sizes, decimal(slot->size));
    return array_join(sizes, ", ");
}

const char *identifier_for(const char *spelling) {
    spelling = replace_matches(spelling, "\\([\\w: ]+\\)(?=-?\\d)|\\(anonymous namespace\\)", "");
    GPtrArray *tokens = tokenize_string(spelling);
    GPtrArray *words = pool_array();
    EACH(Token, token, tokens) {
        char *word = pool_copy(token->text, strlen(token->text));
        if (token->kind == TOKEN_NUMBER)
            word[strspn(word, "0123456789")] = '\0';
        if (token->kind == TOKEN_PUNCTUATION)
            word = same(word, "*") ? "ptr" : same(word, "-") ? "minus" : "";
        else
            g_strcanon(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
        if (*word && !is_one_of(word, "struct union enum class"))
            g_ptr_array_add(words, word);
    }
    return array_join(words, "_");
}
