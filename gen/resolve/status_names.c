/* Finds the name that messages give each value of a status. */
#include "model/macros.h"
#include "resolve/lookup.h"
#include "resolve/steps.h"

bool sounds_like_success(const char *name) {
    static GRegex *words;
    if (!words)
        words =
            g_regex_new("(?i)(success|succeeded|(^|_)ok(ay)?|(no|zero)_?err(or)?|err(or)?_none)$|"
                        "(?-i)[a-z]Ok$",
                        0, 0, NULL);
    return g_regex_match(words, name, 0, NULL);
}

static Member *named_value(const char *name, int64_t value) {
    Member *member = member_new(name, NULL);
    member->value = value;
    return member;
}

/* In the order of the headers, with the enumerators first. */
static GPtrArray *matching_constants(const Model *model, const Library *library) {
    GPtrArray *constants = pool_array(), *globs = library->about->status.names;
    int64_t value = 0;
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_ENUM && decl->members)
            EACH(Member, enumerator, decl->members)
                if (any_glob_matches(globs, enumerator->name))
                    g_ptr_array_add(constants, enumerator);
    EACH(Macro, macro, model->macros)
        if (macro->header->library == library && any_glob_matches(globs, macro->name) &&
            evaluate(model, macro->name, &value))
            g_ptr_array_add(constants, named_value(macro->name, value));
    if (globs->len > 0 && constants->len == 0)
        fail_unknown_name(model, library, "status", "names", globs->pdata[0], "constant");
    return constants;
}

/* A status for certain: the description gives it as a value, or it is called success. */
static bool is_sure(const Description *about, const Member *constant) {
    const StatusDescription *status = &about->status;
    EACH(ValueFor, line, about->success_from)
        if (same(line->value, constant->name))
            return true;
    return same(constant->name, status->missing_library) ||
           same(constant->name, status->missing_function) ||
           array_has(status->success, constant->name) ||
           (constant->value == 0 && status->success->len == 0 &&
            sounds_like_success(constant->name));
}

/* A glob such as CL_* also matches limits and flags, and one of those may have a status's value.
 * Statuses are defined together, so the best name is the one that follows a sure one most closely.
 * Lower is better. */
static int64_t doubt_about(const Library *library, GPtrArray *constants, guint index) {
    const Member *constant = constants->pdata[index];
    const Decl *tag = library->status->decl;
    int64_t far = constants->len, distance = 2 * far;
    if (is_sure(library->about, constant))
        return 0;
    if (tag && tag->kind == DECL_ENUM && g_ptr_array_find(tag->members, constant, NULL))
        return 1;
    EACH(Member, other, constants)
        if (is_sure(library->about, other))
            distance = MIN(distance,
                           other_index < index ? index - other_index : far + other_index - index);
    bool sounds_like_status = g_regex_match_simple(
        "(?i)err|fail|invalid|bad|no_|not_?[a-z]|out_?of|success|_ok$", constant->name, 0, 0);
    return 1 + distance + (sounds_like_status ? 0 : 2 * far);
}

/* 0xffffffffU is no name for -1, unless the library writes the sure statuses that way too. */
static GPtrArray *within_range(const Library *library, GPtrArray *constants) {
    const Decl *type = library->status->field ? NULL : library->status->decl;
    bool has_high = same(library->status->spelling, "unsigned int") ||
                    (type && type->type && type_resolve(type->type)->kind == TYPE_UNSIGNED);
    EACH(Member, constant, constants)
        has_high |= constant->value > INT32_MAX && is_sure(library->about, constant);
    GPtrArray *kept = pool_array();
    EACH(Member, constant, constants)
        if (constant->value >= INT32_MIN && constant->value <= (has_high ? UINT32_MAX : INT32_MAX))
            g_ptr_array_add(kept, constant);
    return kept;
}

static GPtrArray *best_for_each_value(const Library *library, GPtrArray *constants) {
    GHashTable *best = pool_pointers(); /* one more than its index, by its value */
    EACH(Member, constant, constants) {
        void *value = GINT_TO_POINTER((int32_t)constant->value);
        guint rival = GPOINTER_TO_UINT(g_hash_table_lookup(best, value));
        if (!rival || doubt_about(library, constants, constant_index) <
                          doubt_about(library, constants, rival - 1))
            g_hash_table_insert(best, value, GUINT_TO_POINTER(constant_index + 1));
    }
    GPtrArray *names = pool_array();
    EACH(Member, constant, constants)
        if (g_hash_table_lookup(best, GINT_TO_POINTER((int32_t)constant->value)) ==
            GUINT_TO_POINTER(constant_index + 1))
            g_ptr_array_add(names, constant);
    return names;
}

/* The globs need not match the statuses that the loader gives. */
static void add_if_absent(const Model *model, const char *name, GPtrArray *constants) {
    int64_t value = 0;
    EACH(Member, constant, constants)
        if (same(constant->name, name))
            return;
    if (name &&
        (macro_find(model->macros_by_name, name) || g_hash_table_contains(model->names, name)) &&
        evaluate(model, name, &value))
        g_ptr_array_add(constants, named_value(name, value));
}

GPtrArray *status_names(const Model *model, const Library *library) {
    const Status *status = library->status;
    const Decl *tag = status->field ? type_tag(status->field->type) : status->decl;
    GPtrArray *globs = library->about->status.names;
    if (globs->len == 0 && tag && tag->kind == DECL_ENUM) {
        GPtrArray *best = best_for_each_value(library, tag->members);
        return best->len < tag->members->len && !library->about->built_in ? best : tag->members;
    }
    GPtrArray *constants = matching_constants(model, library), *names = pool_array();
    EACH(Member, constant, constants)
        g_ptr_array_add(names, (char *)constant->name);
    report_idle_globs(model, library, "status", "names", globs, names);
    add_if_absent(model, library->about->status.missing_library, constants);
    add_if_absent(model, library->about->status.missing_function, constants);
    return best_for_each_value(library, within_range(library, constants));
}
