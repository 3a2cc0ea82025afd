/* What cuda_dyn.h adds for each function. It is all macros, which need nothing from the libraries'
 * headers until they are used. Even so, NPP's 10,000 functions make each macro cost an including
 * file a sixth of the headers' own time, so most functions get one alone: their checked wrapper. */
#include "base/template.h"
#include "emit/parts.h"
#include "emit/vendor.h"
#include "model/macros.h"
#include "model/syntax.h"

static bool is_checked(const Decl *function) {
    return function && function->chosen && library_of(function)->chosen && returns_status(function);
}

static bool wrapper_is_taken(const Model *model, const char *name) {
    g_autofree char *wrapper = g_strconcat(name, "_checked", NULL);
    return g_hash_table_contains(model->names, wrapper) ||
           macro_find(model->macros_by_name, wrapper);
}

/* False if the name is taken. */
static bool append_checked(GString *out, const Model *model, const char *name,
                           const Decl *function) {
    const Description *about = library_of(function)->about;
    if (wrapper_is_taken(model, name)) {
        notice("%s gets no checked wrapper: the library has a %s_checked of its own", name, name);
        return false;
    }
    if (function->symbol || function->callee)
        append(out, "#define ", name, prefixed("_checked(...) CUDA_DYN_IN_"), about->name, "_(",
               name, ", #__VA_ARGS__, __VA_ARGS__)\n", NULL);
    else
        append(out, "#define ", name, prefixed("_checked(...) CUDA_DYN_CHECK_"), about->upper_name,
               "(", name, "(__VA_ARGS__))\n", NULL);
    return true;
}

static bool is_overloaded(const Decl *function) {
    return any_glob_matches(library_of(function)->about->overloaded, function->name);
}

/* Whether a checked wrapper tells all that an entry would; see CUDA_DYN_WITH_ in loader.h. */
static bool is_plain(const Model *model, const Decl *function) {
    return same(function->symbol, function->name) && !is_overloaded(function) &&
           !macro_find(model->macros_by_name, function->name);
}

/* Such as __nvJitLinkCreate_12_9, where the headers of another release call another symbol. */
static bool has_minor_version(const Model *model, const Decl *function) {
    return model->one_of_majors && function && function->symbol &&
           g_regex_match_simple(pool_printf("_%d_[0-9]$", model->one_of_majors), function->symbol,
                                G_REGEX_RAW, 0);
}

/* The preprocessor cannot turn a number into text, so each digit has a branch. */
static const char *minor_version_macro(const Model *model) {
    EACH(Decl, decl, model->decls) {
        if (!decl->chosen || !has_minor_version(model, decl->callee))
            continue;
        GString *out = pool_string();
        append(out, prefixed("#ifndef CUDA_VERSION\n#define CUDA_DYN_MINOR_ \""),
               strrchr(decl->callee->symbol, '_') + 1, "\"\n", NULL);
        for (int minor = 0; minor < 10; minor++)
            g_string_append_printf(
                out,
                prefixed("#elif CUDA_VERSION / 10 %% 10 == %d\n#define CUDA_DYN_MINOR_ \"%d\"\n"),
                minor, minor);
        return g_string_append(out, "#endif\n")->str;
    }
    return "";
}

static void append_entry(GString *out, const Model *model, const Decl *decl) {
    const Decl *exported = decl->symbol ? decl : decl->callee;
    if (!exported)
        return;
    const char *symbol = pool_printf("\"%s\"", exported->symbol);
    if (exported != decl && has_minor_version(model, exported)) {
        symbol = pool_printf(prefixed("%.*s\" CUDA_DYN_MINOR_"), (int)strlen(symbol) - 2, symbol);
        exported = decl;
    }
    bool spelled = is_overloaded(exported);
    append(out, prefixed("#define CUDA_DYN_FN_"),
           decl->reads_data ? prefixed("cuda_dyn_inline_") : "", decl->name,
           prefixed("(F) F(CUDA_DYN_"), library_of(exported)->about->upper_name, ", ", symbol, ", ",
           spelled ? prefixed("CUDA_DYN_NULL_(") : "&",
           spelled ? syntax_pointer_to(exported->type) : exported->name, spelled ? "))\n" : ")\n",
           NULL);
}

/* What a source file cannot call stands under a condition, which is cheaper to skip than to read.
 */
static const char *callable_if(const Decl *function) {
    const Macro *guard = function->visibility == SEEN_ELSEWHERE ? function->header->guard : NULL;
    const char *variant =
        function->visibility == SEEN_IN_VARIANT ? library_of(function)->about->variant_macro : NULL;
    /* Only a header that clashes with the others is sure to have come first. */
    return guard && same(guard->name, library_of(function)->about->unless_macro) ? guard->name
                                                                                 : variant;
}

/* A standalone header has no way to reach what HEADER does not include. */
static bool is_offered(const Emission *emission, const Decl *function) {
    return function->chosen && !function->header->links_only &&
           !(emission->restatement && function->visibility == SEEN_ELSEWHERE);
}

FunctionMacros emit_function_macros(const Emission *emission) {
    const Model *model = emission->model;
    GPtrArray *conditions = pool_array(), *blocks = pool_array();
    GString *always = pool_string();
    EACH(Rename, rename, model->renames)
        if (is_checked(rename->target) && is_offered(emission, rename->target))
            append_checked(always, model, rename->name, rename->target);
    const Decl *last = NULL;
    GString *out = always;
    EACH(Decl, decl, model->decls) {
        if (!is_offered(emission, decl))
            continue;
        if (!last || last->header != decl->header || last->visibility != decl->visibility) {
            const char *condition = callable_if(decl);
            guint place = blocks->len;
            if (condition &&
                !g_ptr_array_find_with_equal_func(conditions, condition, g_str_equal, &place)) {
                g_ptr_array_add(conditions, (char *)condition);
                g_ptr_array_add(blocks, pool_string());
            }
            out = condition ? blocks->pdata[place] : always;
        }
        last = decl;
        const Rename *rename = g_hash_table_lookup(model->renames_by_name, decl->name);
        bool wrapped = is_checked(decl) && !(rename && is_checked(rename->target)) &&
                       append_checked(out, model, decl->name, decl);
        if (!wrapped || !is_plain(model, decl))
            append_entry(out, model, decl);
    }
    GString *conditional = g_string_append(pool_string(), minor_version_macro(model));
    EACH(GString, block, blocks)
        append(conditional, "\n#ifdef ", (char *)conditions->pdata[block_index], "\n", block->str,
               "#endif\n", NULL);
    return (FunctionMacros){always->str, conditional->str};
}

/* The condition under which a source file has the types that the function's declaration needs. */
static const char *declared_if(const Decl *function) {
    const Macro *guard = function->header->guard;
    if (function->visibility == SEEN_IN_VARIANT)
        return pool_printf("defined(%s)", callable_if(function));
    const char *included = guard                         ? pool_printf("defined(%s)", guard->name)
                           : function->header->in_c_view ? "1"
                                                         : "0";
    return function->visibility == SEEN_IN_CXX ? pool_printf("%s && defined(__cplusplus)", included)
                                               : included;
}

/* Older headers may lack a function, which then cannot be declared again. "" if that is not known.
 */
static const char *recent_enough(const Library *library) {
    const char *macro = library->minor_macro;
    return macro ? pool_printf(" && (!defined(%s) || %s >= %d)", macro, macro, library->minor) : "";
}

/* The macro under which the headers do not declare the function by this name, or NULL. */
static const char *hidden_by(const Model *model, const Decl *function) {
    if (function->reads_data || g_hash_table_contains(model->renames_by_name, function->name))
        return function->name;
    const Rename *rename = g_hash_table_lookup(model->renames_by_name, function->public_name);
    bool has_variant = rename && rename->target == function && rename->variant_target;
    return has_variant ? library_of(function)->about->variant_macro : NULL;
}

/* An inline function cannot be declared again, so a macro passes its result through a function
 * that has the attribute. */
static void append_must_use(GString *out, const Decl *function, const char *unless) {
    const char *name = function->name;
    if (unless)
        append(out, "#ifndef ", unless, "\n", NULL);
    if (function->body)
        append(out, "#define ", name, prefixed("(...) cuda_dyn_must_use_"),
               library_of(function)->about->name, "_(", name, "(__VA_ARGS__))\n", NULL);
    else
        append(out, prefixed("CUDA_DYN_MUST_USE_("), name, ")\n", NULL);
    g_string_append(out, unless ? "#endif\n" : "");
}

/* Most files skip these lines, which takes half the time with four names on each. */
static void append_run(GString *all, const Model *model, GPtrArray *run) {
    GString *out = pool_string();
    const Decl *first = run->pdata[0];
    GPtrArray *names = pool_array();
    append(out, "#if ", declared_if(first), recent_enough(library_of(first)), "\n", NULL);
    EACH(Decl, decl, run) {
        const char *unless = hidden_by(model, decl);
        if (unless || decl->body)
            append_must_use(out, decl, unless);
        else
            g_ptr_array_add(names, (char *)decl->name);
        if (names->len == 4) {
            append(out, prefixed("CUDA_DYN_MUST_USE_4_("), array_join(names, ", "), ")\n", NULL);
            g_ptr_array_set_size(names, 0);
        }
    }
    EACH(const char, name, names)
        append(out, prefixed("CUDA_DYN_MUST_USE_("), name, ")\n", NULL);
    g_string_append(out, "#endif\n");
    g_string_append(all, emit_unless_absent(model, library_of(first), out->str));
    g_ptr_array_set_size(run, 0);
}

char *emit_must_use(const Emission *emission) {
    GString *out = pool_string();
    GPtrArray *run = pool_array(); /* functions that stand under one condition */
    EACH(Decl, decl, emission->model->decls) {
        if (!is_offered(emission, decl) || !is_checked(decl) || decl->header->further ||
            has_minor_version(emission->model, decl) ||
            (decl->body && decl->visibility != SEEN_IN_C))
            continue;
        const Decl *first = run->len ? run->pdata[0] : decl;
        if (first->header != decl->header || first->visibility != decl->visibility)
            append_run(out, emission->model, run);
        g_ptr_array_add(run, decl);
    }
    if (run->len > 0)
        append_run(out, emission->model, run);
    return out->str;
}
