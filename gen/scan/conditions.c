/* HEADER may include a file for one system only, as in "#ifdef _WIN32, #include <windows.h>". The
 * pair must build on the others too, so cuda_dyn.h repeats such a condition with the #include. */
#include "base/tokens.h"
#include "scan/view.h"

#define SYSTEM_MACROS                                                                              \
    "_WIN32 _WIN64 _MSC_VER __MINGW32__ __MINGW64__ __CYGWIN__ __linux__ __unix__ __APPLE__"

/* The test of "# ifdef NAME" or its like, or NULL if it asks about more than the system. */
static char *system_test(GPtrArray *tokens) {
    const char *word = token_at(tokens, 1);
    GPtrArray *rest = pool_array();
    EACH(Token, token, tokens) {
        if (token_index < 2)
            continue;
        if (token->kind == TOKEN_NAME && !is_one_of(token->text, "defined " SYSTEM_MACROS))
            return NULL;
        g_ptr_array_add(rest, token);
    }
    if (g_str_has_suffix(word, "def"))
        return pool_printf("%sdefined(%s)", g_str_has_suffix(word, "ndef") ? "!" : "",
                           token_at(tokens, 2));
    return same(word, "else") ? "" : pool_printf("(%s)", g_strstrip(tokens_text(rest)));
}

/* `tests` are those of one #if, up to the branch that is open. */
static void add_terms(GPtrArray *terms, GPtrArray *tests) {
    if (g_ptr_array_find(tests, NULL, NULL))
        return;
    EACH(char, test, tests)
        if (test_index + 1 < tests->len)
            g_ptr_array_add(terms, *test == '!' ? test + 1 : pool_printf("!%s", test));
        else if (*test)
            g_ptr_array_add(terms, test);
}

static char *condition_of(GPtrArray *open) {
    GPtrArray *terms = pool_array();
    EACH(GPtrArray, tests, open)
        add_terms(terms, tests);
    return terms->len > 0 ? array_join(terms, " && ") : NULL;
}

/* By the offset of each #include. */
static GHashTable *conditions_in(const Header *header) {
    g_autofree char *text = g_strndup(header->text, header->size);
    g_autoptr(GArray) spans = split_at_directives(text, header->size);
    GHashTable *conditions = pool_pointers();
    GPtrArray *open = pool_array();
    for (guint i = 0; i < spans->len; i++) {
        TextSpan span = g_array_index(spans, TextSpan, i);
        if (!span.is_directive)
            continue;
        GPtrArray *tokens = tokenize(text + span.start, span.end - span.start, true);
        const char *word = token_at(tokens, 1);
        if (is_one_of(word, "if ifdef ifndef"))
            g_ptr_array_add(open, pool_array());
        if (open->len == 0)
            continue;
        if (same(word, "endif"))
            g_ptr_array_set_size(open, (int)open->len - 1);
        else if (same(word, "include"))
            g_hash_table_insert(conditions,
                                GSIZE_TO_POINTER(span.start + strcspn(text + span.start, "#")),
                                condition_of(open));
        else if (is_one_of(word, "if ifdef ifndef elif elifdef elifndef else"))
            g_ptr_array_add(open->pdata[open->len - 1], system_test(tokens));
    }
    return conditions;
}

const char *view_systems_at(View *self, const Header *header, unsigned offset) {
    if (!g_hash_table_contains(self->conditions, header))
        g_hash_table_insert(self->conditions, (void *)header, conditions_in(header));
    return g_hash_table_lookup(g_hash_table_lookup(self->conditions, header),
                               GSIZE_TO_POINTER(offset));
}
