#include "scan/mentions.h"

#include "model/macros.h"

enum { LONGEST_LINKAGE = 200 }; /* bytes, with comments */

typedef struct {
    Mentions *found;
    const Model *model;
    const Header *header;
    GPtrArray *guards; /* the header's, which stay defined */
} Search;

/* The C library's macros may lead to the compiler's, as __GNUC_PREREQ does. */
static void mention(const Search *self, const char *name, bool only_tested) {
    if (*name != '_')
        return;
    if (is_one_of(name, "__cplusplus __STDC_VERSION__") && of_described_library(self->header))
        self->found->asks_for_language = true;
    GHashTable *names = only_tested ? self->found->tested : self->found->used;
    if (g_hash_table_contains(names, name))
        return;
    g_hash_table_add(names, pool_copy(name, strlen(name)));
    const Macro *macro = g_hash_table_lookup(self->model->macros_by_name, name);
    GPtrArray *body = macro && macro->header->platform && !only_tested ? macro_body(macro) : NULL;
    if (body)
        EACH(Token, token, body)
            mention(self, token->text, false);
}

static void search_condition(const Search *self, GPtrArray *tokens) {
    EACH(Token, token, tokens) {
        long before = (long)token_index - 1;
        before -= same(token_at(tokens, before), "(");
        mention(self, token->text, is_one_of(token_at(tokens, before), "defined ifdef ifndef"));
    }
}

/* Whether the conditional that begins there holds only one end of an extern "C" block. */
static bool only_links_as_c(const Header *header, guint index) {
    if (index + 2 >= header->pieces->len)
        return false;
    const Piece *code = &g_array_index(header->pieces, Piece, index + 1), *end = code + 1;
    if (code->is_directive || code->end - code->start > LONGEST_LINKAGE ||
        !same(token_at(tokenize(header->text + end->start, end->end - end->start, true), 1),
              "endif"))
        return false;
    const char *text =
        tokens_text(tokenize(header->text + code->start, code->end - code->start, false));
    return is_one_of(replace_all(text, " ", ""), "extern\"C\"{ }");
}

/* Where a header is included again, what no guard covers may keep other lines. */
static bool is_read_once(const Search *self, Piece piece) {
    EACH(Macro, guard, self->guards)
        if (guard->guards_from < piece.start && piece.start < guard->guards_to)
            return true;
    return !self->header->included_again;
}

static void search_header(const Search *self) {
    const Header *header = self->header;
    GString *name = pool_string();
    for (guint i = 0; i < header->pieces->len; i++) {
        Piece piece = g_array_index(header->pieces, Piece, i);
        const char *start = header->text + piece.start, *at = start,
                   *end = header->text + piece.end;
        const char *word = piece.is_directive && next_name(&at, end, name) ? name->str : "";
        if (piece.is_skipped && !g_str_has_prefix(word, "elif") && is_read_once(self, piece))
            continue;
        if (is_one_of(word, "if ifdef") && only_links_as_c(header, i))
            continue;
        if (is_one_of(word, "if ifdef ifndef elif"))
            search_condition(self, tokenize(start, end - start, true));
        else
            while (next_name(&at, end, name))
                mention(self, name->str, false);
    }
}

Mentions *mentions_in(const Model *model) {
    Mentions *found = POOL_NEW(Mentions);
    *found = (Mentions){pool_names(), pool_names(), false};
    GHashTable *guards = pool_pointers();
    EACH(Header, header, model->headers)
        g_hash_table_insert(guards, header, pool_array());
    EACH(Macro, macro, model->macros)
        if (macro->guards_to && !macro->undefined)
            g_ptr_array_add(g_hash_table_lookup(guards, macro->header), macro);
    EACH(Header, header, model->headers)
        if (header->pieces && header->in_c_view)
            search_header(&(Search){found, model, header, g_hash_table_lookup(guards, header)});
    return found;
}

/* The target's value for a macro, NULL if it has none, or "" for libclang's own. libclang has the
 * macros that some target must undefine. */
static const char *value_for(const Target *target, const Target *other, const char *name) {
    GPtrArray *defines = array_split(target->defines, " ");
    EACH(const char, define, defines)
        if (g_str_has_prefix(define, name) && define[strlen(name)] == '=')
            return define;
    return !is_one_of(name, target->undefines) && is_one_of(name, other->undefines) ? "" : NULL;
}

bool mentions_agree(const Mentions *mentions, const Target *read, const Target *other) {
    GPtrArray *changes = array_split(pool_printf("%s %s %s %s", read->undefines, read->defines,
                                                 other->undefines, other->defines),
                                     " ");
    EACH(const char, change, changes) {
        const char *name = pool_copy(change, strcspn(change, "="));
        const char *here = value_for(read, other, name), *there = value_for(other, read, name);
        if ((g_hash_table_contains(mentions->tested, name) && !here != !there) ||
            (g_hash_table_contains(mentions->used, name) && g_strcmp0(here, there) != 0))
            return false;
    }
    return true;
}
