/* The last gate: libclang compiles the header that is about to be written, followed by an assertion
 * for each size, alignment and offset that the libraries' own headers gave. C has more attributes
 * and extensions than the model holds. One that matters ends here in an error, not in the user's
 * program. */
#include "model/syntax.h"
#include "resolve/abi.h"
#include "resolve/standalone/planner.h"
#include "scan/scan.h"

/* Macros were expanded before the model was made, so none may touch its names now. */
static void assert_equal(GString *out, const char *what, int64_t value, const char *name) {
    append(out, "#undef ", name, "\n_Static_assert(", what, " == ", decimal(value),
           ", \"the library's headers lay it out otherwise\");\n", NULL);
}

static void assert_layout(GString *out, const Decl *decl) {
    const char *type = decl->kind == DECL_TYPEDEF ? decl->name : tag_title(decl);
    if (decl->size > 0)
        assert_equal(out, pool_printf("sizeof(%s)", type), decl->size, decl->name);
    if (decl->size > 0 && decl->actual_alignment > 0)
        assert_equal(out, pool_printf("__alignof__(%s)", type), decl->actual_alignment, decl->name);
}

static void assert_offsets(GString *out, Decl *record) {
    const char *type = syntax_declare(&(Type){TYPE_NAMED, .decl = record}, "");
    EACH(Member, field, record->members)
        if (*field->name && field->bits < 0 && field->value > 0)
            assert_equal(out, pool_printf("__builtin_offsetof(%s, %s)", type, field->name),
                         field->value / 8, field->name);
}

static void assert_statement(GString *out, const Statement *statement, GHashTable *defined) {
    Decl *decls[] = {(Decl *)statement->defining, (Decl *)statement->decl};
    for (size_t i = 0; i < G_N_ELEMENTS(decls) && !statement->forward; i++) {
        Decl *decl = decls[i];
        if (!decl || decl->kind == DECL_FUNCTION || decl->kind == DECL_VARIABLE)
            continue;
        const Decl *tag = decl->kind == DECL_TYPEDEF ? type_tag(decl->type) : NULL;
        if (decl->name && (!tag || !tag->name || g_hash_table_contains(defined, tag)))
            assert_layout(out, decl);
        if (is_record(decl) && decl->members && !syntax_is_inline(decl))
            assert_offsets(out, decl);
    }
}

/* None, unless it includes headers that a description says must come first. */
static GPtrArray *folders_needed(const Model *model) {
    EACH(Library, library, model->libraries)
        if (library->chosen && library->about->include_first->len > 0)
            return model->include_dirs;
    return pool_array();
}

static void verify_cxx(Restatement *plan, const Model *model, const char *header) {
    const char *error =
        plan->has_cxx_forms ? scan_first_error(model, header, folders_needed(model), true) : NULL;
    if (!error)
        return;
    notice(
        "C++ gets the declarations that the headers have for C, as its own cannot be restated:\n%s",
        error);
    for (int i = 0; i < TARGET_COUNT; i++)
        give_cxx_the_c_forms(plan, i);
}

void restatement_verify(Restatement *plan, const Model *model, const char *header) {
    GString *text = g_string_append(pool_string(), header);
    GPtrArray *statements = plan->contents[0].declarations;
    GHashTable *defined = pool_pointers();
    EACH(Statement, statement, statements)
        if (!statement->forward)
            g_hash_table_add(defined,
                             (void *)(statement->defining ? statement->defining : statement->decl));
    EACH(Statement, statement, statements)
        assert_statement(text, statement, defined);
    EACH(Decl, decl, model->decls) /* for these, the C library's typedefs stand in */
        if (decl->kind == DECL_TYPEDEF && decl->header->wanted && is_always_included(decl->name))
            assert_layout(text, decl);
    const char *error = scan_first_error(model, text->str, folders_needed(model), false);
    if (error)
        fail(
            "these headers cannot be restated faithfully, so nothing was written:\n%s\n"
            "Leave out a function with --exclude, choose some with --only, or generate without --standalone.",
            error);
    verify_cxx(plan, model, header);
}
