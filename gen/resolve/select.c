#include "resolve/select.h"

#include "model/macros.h"
#include "os/os.h"
#include "resolve/entry_points.h"
#include "resolve/unbound.h"
#include "resolve/used_by.h"

static void want(Header *header) {
    if (header->wanted)
        return;
    header->wanted = true;
    EACH(Header, sibling, header->siblings)
        want(sibling);
}

static void mark_wanted_headers(Model *model) {
    EACH(Header, header, model->headers)
        header->wanted = false;
    EACH(Header, header, model->headers)
        if (header->library && header->library->chosen && header->library->has_functions &&
            (header->described || !header->in_c_view) && !header->further)
            want(header);
    EACH(Library, library, model->libraries) {
        GPtrArray *shared = library->about->constants_from;
        if (library->chosen && library->has_functions)
            EACH(Header, header, model->headers)
                if (!header->further && array_has(shared, base_name(header->path)))
                    want(header);
    }
}

static bool is_candidate(const Decl *decl) {
    if (decl->data_symbol)
        return library_of(decl)->chosen;
    if (decl->kind != DECL_FUNCTION || !decl->type)
        return false;
    if (decl->symbol)
        return library_of(decl)->chosen;
    return (decl->body || decl->is_foreign) && decl->header->wanted &&
           (decl->visibility == SEEN_IN_C || decl->visibility == SEEN_IN_VARIANT);
}

/* Each name that users can write, with the functions that it stands for. */
typedef struct {
    Model *model;
    GHashTable *meanings;
    GPtrArray *names;
    GHashTable *followed;
    GHashTable *overloads; /* C++ helpers of the headers, with the names that they use */
    bool overloads_read;
    const char *own;   /* how the loader's names begin */
    GPtrArray *majors; /* as in Selection */
} Index;

static void add_meaning(Index *index, const char *name, Decl *function) {
    if (!function || !is_candidate(function))
        return;
    GPtrArray *functions = g_hash_table_lookup(index->meanings, name);
    if (!functions) {
        g_hash_table_insert(index->meanings, (char *)name, functions = pool_array());
        g_ptr_array_add(index->names, (char *)name);
    }
    g_ptr_array_add(functions, function);
}

/* An older version whose symbol is a name that source now uses for a newer one, as cuMemAlloc.
 * Only an object means it. */
static bool is_superseded(const Model *model, const Decl *decl) {
    if (!decl->symbol || !decl->header->further)
        return false;
    const Decl *namesake = g_hash_table_lookup(model->names, decl->name);
    return (namesake && namesake != decl) ||
           g_hash_table_contains(model->renames_by_name, decl->name);
}

static void exclude_superseded(Model *model, const char *glob) {
    EACH(Decl, decl, model->decls)
        if (is_superseded(model, decl) && glob_matches(glob, decl->name))
            decl->chosen = false;
}

static Index index_names(Model *model, const char *prefix) {
    Index index = {model,
                   pool_names(),
                   pool_array(),
                   pool_names(),
                   pool_names(),
                   false,
                   pool_printf("%s_dyn_", prefix),
                   NULL};
    EACH(Rename, rename, model->renames) {
        add_meaning(&index, rename->name, rename->target);
        add_meaning(&index, rename->name, rename->variant_target);
    }
    EACH(Decl, decl, model->decls)
        if (decl->name && !is_superseded(model, decl))
            add_meaning(&index, decl->name, decl);
    return index;
}

static void push_names(GPtrArray *pending, GPtrArray *tokens) {
    EACH(Token, token, tokens)
        if (token->kind == TOKEN_NAME)
            g_ptr_array_add(pending, (char *)token->text);
}

/* Chooses what a name stands for, and what that calls: through macros, inline functions and C++
 * helpers. Both stream variants come along, since each source file picks its own. */
static void choose_name(Index *index, const char *first) {
    GPtrArray *pending = pool_array();
    g_ptr_array_add(pending, (char *)first);
    EACH(char, name, pending) {
        if (!g_hash_table_add(index->followed, name))
            continue;
        GPtrArray *functions = g_hash_table_lookup(index->meanings, name);
        GPtrArray *overload = g_hash_table_lookup(index->overloads, name);
        Macro *macro = macro_find(index->model->macros_by_name, name);
        if (functions)
            EACH(Decl, function, functions) {
                function->chosen = true;
                if (function->body)
                    push_names(pending, tokenize_string(function->body));
            }
        if (overload)
            push_names(pending, overload);
        if (macro && !macro->header->platform)
            push_names(pending, macro_body(macro));
    }
}

static bool some_major_has(GPtrArray *majors, const char *glob) {
    EACH(Model, model, majors)
        EACH(Decl, decl, model->decls)
            if (decl->symbol &&
                (glob_matches(glob, decl->name) || glob_matches(glob, decl->public_name)))
                return true;
    return false;
}

/* The names that a glob matches. One without a wildcard may be a macro, such as deflateInit. */
static GPtrArray *names_matching(const Index *index, const char *option, const char *glob) {
    GPtrArray *names = pool_array();
    EACH(char, name, index->names)
        if (glob_matches(glob, name))
            g_ptr_array_add(names, name);
    const Macro *macro = macro_find(index->model->macros_by_name, glob);
    if (names->len == 0 && macro && macro->function_like && same(option, "--only"))
        g_ptr_array_add(names, (char *)glob);
    if (names->len == 0 && !some_major_has(index->majors, glob))
        fail("%s '%s' matches no function of %s.%s", option, glob,
             chosen_library_names(index->model),
             strchr(glob, ',') ? " Repeat the option for each pattern."
                               : suggestion(replace_all(glob, "*", ""), index->names));
    return names;
}

static void exclude_name(const Index *index, const char *name) {
    GPtrArray *functions = g_hash_table_lookup(index->meanings, name);
    EACH(Decl, function, functions) {
        function->chosen = false;
        if (function->callee && same(function->callee->public_name, function->public_name))
            function->callee->chosen = false;
    }
}

/* Keeps the libraries that the input asks the loader about, or whose statuses it checks. */
static void keep_mentioned_libraries(Model *model, const Uses *uses, const char *own) {
    EACH(const char, name, uses->names) {
        bool is_wrapper = uses->from_source && g_str_has_suffix(name, "_checked");
        bool is_own = g_ascii_strncasecmp(name, own, strlen(own)) == 0;
        if (!is_wrapper && !is_own)
            continue;
        const char *rest = is_own ? pool_take(g_ascii_strdown(name + strlen(own), -1)) : "";
        EACH(Library, library, model->libraries) {
            const char *of = library->about->name;
            const char *alias = stands_for_api(model, library) ? library->about->api : of;
            bool checks = is_one_of(
                rest, pool_printf("check_%s check_%s check_%s_ failed_%s_", alias, of, of, of));
            /* An object does not say which library it asks about. */
            bool may_ask = !uses->from_source && !g_str_has_prefix(rest, "failed_");
            library->checked |= checks || is_wrapper;
            library->probed |= checks || may_ask || same(rest, of) || same(rest, alias);
        }
    }
    EACH(Library, library, model->libraries) {
        library->checked |= uses->partial;
        library->probed |= uses->partial;
    }
}

static void index_overloads(Index *index) {
    index->overloads_read = true;
    EACH(Header, header, index->model->headers)
        if (header->wanted && header->text)
            collect_definitions(index->overloads, header->text, header->size);
}

/* The length of `name` without the suffix of a checked wrapper. */
static size_t unwrapped_length(const Index *index, const char *name) {
    bool is_wrapper =
        g_str_has_suffix(name, "_checked") && !g_hash_table_contains(index->model->names, name);
    return strlen(name) - (is_wrapper ? strlen("_checked") : 0);
}

/* Whether a name in a source is one of the libraries' or of the loader's. */
static bool matters(void *context, const char *name, bool is_called) {
    Index *index = context;
    if (!index->overloads_read)
        index_overloads(index);
    g_autofree char *plain = g_strndup(name, unwrapped_length(index, name));
    return g_ascii_strncasecmp(name, index->own, strlen(index->own)) == 0 ||
           g_hash_table_contains(index->meanings, plain) ||
           g_hash_table_contains(index->overloads, plain) ||
           macro_find(index->model->macros_by_name, plain) || is_template_library(name) ||
           (is_called && presumed_owner(index->model, plain));
}

static void choose_for_source(Index *index, const Uses *uses) {
    EACH(const char, name, uses->names)
        choose_name(index, pool_copy(name, unwrapped_length(index, name)));
}

/* A symbol differs from the name under an __asm__ label, and a search by text finds names. */
static void choose_for_object(const Model *model, const Uses *uses) {
    EACH(Decl, decl, model->decls)
        if (decl->symbol && is_candidate(decl) &&
            (g_hash_table_contains(uses->set, decl->symbol) ||
             g_hash_table_contains(uses->set, decl->name)))
            decl->chosen = true;
}

/* An object reaches data through the function behind its macro. */
static void choose_data_for_object(const Index *index, const Uses *uses) {
    EACH(Decl, decl, index->model->decls)
        if (decl->data_symbol && is_candidate(decl))
            decl->chosen |= uses->partial ||
                            g_hash_table_contains(
                                uses->set, pool_printf("%saddress_of_%s", index->own, decl->name));
}

/* An object shows the symbols of the one toolkit that it was compiled against. With another, the
 * same source needs whatever the same names mean there. */
static void choose_for_other_toolkits(Index *index, const Uses *uses) {
    EACH(Model, model, index->majors)
        EACH(Decl, decl, model->decls)
            if (decl->symbol && g_hash_table_contains(uses->set, decl->symbol))
                choose_name(index, decl->public_name);
}

static void choose_used(Index *index, GPtrArray *paths) {
    GPtrArray *inputs = pool_array();
    index->followed = pool_names();
    EACH(const char, path, paths) {
        Uses *uses = POOL_NEW(Uses);
        *uses = used_by(path, index->names, matters, index);
        if (uses->from_source) {
            choose_for_source(index, uses);
        } else {
            choose_for_object(index->model, uses);
            choose_for_other_toolkits(index, uses);
        }
        choose_entry_points_for(index->model, path, uses);
        if (!uses->from_source)
            choose_data_for_object(index, uses);
        keep_mentioned_libraries(index->model, uses, index->own);
        g_ptr_array_add(inputs, uses);
    }
    report_unsupplied(index->model, inputs);
}

static void choose_subset(Model *model, const Selection *selection) {
    Index index = index_names(model, selection->prefix);
    index.majors = selection->majors;
    EACH(const char, glob, selection->only) {
        GPtrArray *names = names_matching(&index, "--only", glob);
        EACH(const char, name, names)
            choose_name(&index, name);
    }
    choose_entry_points_with_runtime(model);
    choose_used(&index, selection->used_by);
    EACH(const char, glob, selection->exclude) {
        GPtrArray *names = names_matching(&index, "--exclude", glob);
        EACH(const char, name, names)
            exclude_name(&index, name);
        exclude_superseded(model, glob);
    }
}

/* Declarations come before their uses, so one pass in source order suffices. */
static void drop_inline_without_callees(const Model *model, bool restating) {
    EACH(Decl, decl, model->decls) {
        if (!decl->chosen || !decl->body || decl->symbol)
            continue;
        GPtrArray *tokens = tokenize_string(decl->body);
        EACH(Token, token, tokens) {
            const Decl *called = g_hash_table_lookup(model->names, token->text);
            bool absent = called && called->kind == DECL_FUNCTION && !is_platform(called) &&
                          !called->chosen && same(token_at(tokens, token_index + 1), "(");
            if (absent && decl->chosen && restating && !library_of(called))
                notice("%s is not restated: it calls %s of %s, which no description names",
                       decl->name, called->name, called->header->path);
            else if (absent && decl->chosen && restating && !called->symbol && !model->is_subset)
                notice("%s is not restated: it calls %s, which is left out", decl->name,
                       called->name);
            decl->chosen &= !absent;
        }
    }
}

/* From here on only functions are chosen, and data that was not has no symbol. */
static void settle_data(const Model *model) {
    EACH(Decl, decl, model->decls)
        if (decl->kind == DECL_VARIABLE) {
            decl->data_symbol = decl->chosen ? decl->data_symbol : NULL;
            decl->chosen = false;
        }
}

void select_functions(Model *model, const Selection *selection) {
    bool by_use_alone = selection->used_by->len > 0 && selection->only->len == 0;
    EACH(Library, library, model->libraries) {
        library->has_functions = true;
        library->checked = !by_use_alone;
    }
    mark_wanted_headers(model);
    model->is_subset = selection->only->len > 0 || selection->used_by->len > 0;
    EACH(Decl, decl, model->decls)
        decl->chosen = !model->is_subset && is_candidate(decl);
    if (model->is_subset || selection->exclude->len > 0)
        choose_subset(model, selection);
    drop_inline_without_callees(model, selection->restating);

    EACH(Library, library, model->libraries)
        library->has_functions = false;
    EACH(Decl, decl, model->decls)
        if (decl->chosen && (decl->symbol || decl->data_symbol))
            library_of(decl)->has_functions = true;
    settle_data(model);
    bool any = false;
    EACH(Library, library, model->libraries) {
        if (library->chosen && !library->has_functions && !model->is_subset &&
            selection->exclude->len == 0)
            notice("%s is left out: its headers declare no function that can be bound",
                   library->about->name);
        library->chosen &= library->has_functions || library->probed;
        any |= library->chosen;
    }
    if (!any && selection->used_by->len > 0)
        fail("--used-by: %s calls no function of these libraries. Check the files and --libs.",
             array_join(selection->used_by, ", "));
    if (!any)
        fail("no function is left to bind. Check --only and --exclude, and the 'headers' and "
             "'files' keys of a description.");
    mark_wanted_headers(model);
}
