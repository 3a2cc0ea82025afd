/* Prints a Restatement, as the part of cuda_dyn.h that takes the place of the libraries' headers.
 */
#include "base/template.h"
#include "emit/parts.h"
#include "emit/vendor.h"
#include "emit/weave.h"
#include "model/macros.h"
#include "model/syntax.h"

enum { IN_C = (1U << TARGET_COUNT) - 1 }; /* the readings as C, as bits */

static void append_function(GString *out, const Statement *statement) {
    Decl function = *statement->decl;
    append(out, function.attributes ? function.attributes : "",
           function.deprecated ? prefixed("CUDA_DYN_DEPRECATED_ ") : "",
           function.never_returns ? prefixed("CUDA_DYN_NEVER_RETURNS_ ") : "",
           function.body ? "static inline " : "", NULL);
    if (statement->name_is_macro)
        function.name = pool_printf("(%s)", function.name);
    syntax_prototype(out, &function);
    if (statement->body)
        append(out, " ", statement->body, "\n", NULL);
    else if (!function.symbol || function.body || same(function.name, function.symbol))
        g_string_append(out, ";\n");
    else
        append(out, " __asm__(\"", function.symbol, "\");\n", NULL);
}

static void append_variable(GString *out, const Statement *statement) {
    const Decl *variable = statement->decl;
    append(out, variable->deprecated ? prefixed("CUDA_DYN_DEPRECATED_ ") : "",
           syntax_alignment(variable->alignment),
           statement->body ? prefixed("CUDA_DYN_MAYBE_UNUSED_ static ") : "extern ",
           variable->per_thread ? prefixed("CUDA_DYN_PER_THREAD_ ") : "",
           syntax_declare(variable->type, variable->name),
           statement->body && *statement->body ? " = " : "", statement->body ? statement->body : "",
           ";\n", NULL);
}

static const char *define_text(const Define *define) {
    const char *text = pool_printf("#define %s\n", define->definition);
    return define->conditional ? pool_printf("#ifndef %s\n%s#endif\n", define->name, text) : text;
}

static const char *statement_text(const Statement *statement) {
    const Decl *decl = statement->decl;
    GString *out = pool_string();
    if (statement->shadows)
        EACH(Define, shadow, statement->shadows)
            append(out, "#pragma push_macro(\"", shadow->name, "\")\n#undef ", shadow->name, "\n",
                   shadow->definition ? define_text(shadow) : "", NULL);
    if (decl->kind == DECL_FUNCTION)
        append_function(out, statement);
    else if (decl->kind == DECL_VARIABLE)
        append_variable(out, statement);
    else if (statement->forward)
        append(out, syntax_keyword(decl), " ", decl->name, ";\n", NULL);
    else
        syntax_define(out, decl, statement->defining);
    if (statement->shadows)
        EACH(Define, shadow, statement->shadows)
            append(out, "#pragma pop_macro(\"", shadow->name, "\")\n", NULL);
    return out->str;
}

static const char *unless(const char *guard) {
    return guard ? pool_printf("#ifndef %s\n", guard) : NULL;
}

static void add_statement(GPtrArray *fragments, const void *item) {
    const Statement *statement = item;
    const Decl *decl = statement->decl;
    const char *opening = unless(statement->unless);
    if (decl->visibility == SEEN_IN_VARIANT)
        opening = pool_printf("#ifdef %s\n", library_of(decl)->about->variant_macro);
    else if (decl->kind == DECL_FUNCTION && decl->visibility == SEEN_IN_CXX)
        opening = "#ifdef __cplusplus\n";
    fragment_add(fragments, opening, statement_text(statement));
}

static void add_define(GPtrArray *fragments, const void *define) {
    fragment_add(fragments, unless(((const Define *)define)->unless), define_text(define));
}

static void add_include(GPtrArray *fragments, const void *name) {
    fragment_add(fragments, NULL, pool_printf("#include <%s>\n", (const char *)name));
}

static void add_requirement(GPtrArray *fragments, const void *item) {
    const Requirement *requirement = item;
    const char *message = pool_printf(
        "The libraries' declarations depend on %s, and this header was generated with another setting. %s",
        requirement->names,
        requirement->of_language
            ? "Compile as C11 or C++17, or generate without --standalone."
            : "Generate it with the same -D or include-first, or without --standalone.");
    fragment_add(
        fragments, NULL,
        pool_printf("#if %s\n#error %s\n#endif\n", requirement->violation, c_literal(message)));
}

static char *condition_for_targets(unsigned set) {
    GPtrArray *in = pool_array(), *out = pool_array();
    for (int i = 0; i < TARGET_COUNT; i++)
        g_ptr_array_add(set >> i & 1 ? in : out,
                        pool_printf("defined(%s)", prefixed(targets[i].macro)));
    return in->len < out->len ? array_join(in, " || ")
                              : pool_printf("!%s", array_join(out, " && !"));
}

static const char *condition_for_language(const char *language, unsigned set) {
    return set == IN_C ? language : pool_printf("%s && (%s)", language, condition_for_targets(set));
}

/* Sets `*differ` if the condition needs the targets' macros. */
static const char *condition_for(unsigned set, void *differ) {
    unsigned c = set & IN_C, cxx = set >> TARGET_COUNT;
    *(bool *)differ |= c % IN_C != 0 || cxx % IN_C != 0;
    if (c == cxx)
        return condition_for_targets(c);
    const char *for_c = condition_for_language("!defined(__cplusplus)", c),
               *for_cxx = condition_for_language("defined(__cplusplus)", cxx);
    return !cxx ? for_c : !c ? for_cxx : pool_printf("(%s) || (%s)", for_c, for_cxx);
}

/* One list of every reading's Contents, which lies at `offset` there, as text. */
static char *section(const Restatement *plan, size_t offset, void add(GPtrArray *, const void *),
                     bool *differ) {
    GPtrArray *variants = pool_array();
    GHashTable *printed = pool_pointers();
    for (int i = 0; i < READING_COUNT; i++) {
        GPtrArray *items = G_STRUCT_MEMBER(GPtrArray *, &plan->contents[i], offset);
        GPtrArray *fragments = g_hash_table_lookup(printed, items);
        if (!fragments) {
            g_hash_table_insert(printed, items, fragments = pool_array());
            EACH(void, item, items)
                add(fragments, item);
        }
        g_ptr_array_add(variants, fragments);
    }
    return weave_text(weave(variants), (WeaveStyle){READING_COUNT, condition_for, differ, ""});
}

static char *feature_tests(const Restatement *plan) {
    GString *out = pool_string();
    EACH(Define, define, plan->feature_tests)
        g_string_append(out, define_text(define));
    return out->str;
}

static const char *target_detection(const Restatement *plan, bool differ) {
    GString *out =
        g_string_append(pool_string(), "\n/* The libraries' headers differ between these. */\n");
    for (int i = TARGET_COUNT - 1; i >= 0; i--) {
        const char *refusal = plan->contents[i].refusal;
        if (i > 0)
            append(out, i == TARGET_COUNT - 1 ? "#if " : "#elif ", targets[i].condition, "\n",
                   NULL);
        append(out, i > 0 ? "" : "#else\n", "#define ", prefixed(targets[i].macro), "\n", NULL);
        if (refusal)
            append(
                out, "#error ",
                c_literal(pool_printf(
                    "This header does not serve %s, for which the libraries' headers could not be read (%s). Generate it without --standalone.",
                    targets[i].title, refusal)),
                "\n", NULL);
        differ |= refusal != NULL;
    }
    return differ ? g_string_append(out, "#endif\n")->str : "";
}

static void append_rename(GString *out, const Rename *rename, const Decl *target) {
    if (is_declared(target))
        append(out, "#define ", rename->name, " ", target->name, "\n", NULL);
}

static char *renames(const Model *model) {
    GString *out = pool_string();
    EACH(Rename, rename, model->renames)
        if (!is_declared(rename->variant_target))
            append_rename(out, rename, rename->target);
    EACH(Library, library, model->libraries) {
        GString *variant = pool_string(), *plain = pool_string();
        EACH(Rename, rename, model->renames)
            if (is_declared(rename->variant_target) &&
                library_of(rename->variant_target) == library) {
                append_rename(variant, rename, rename->variant_target);
                bool names_itself =
                    !rename->target && macro_find(model->macros_by_name, rename->name);
                append_rename(plain, rename,
                              names_itself ? g_hash_table_lookup(model->names, rename->name)
                                           : rename->target);
            }
        if (variant->len > 0)
            append(out, "\n#ifdef ", library->about->variant_macro, "\n", variant->str,
                   plain->len ? "#else\n" : "", plain->str, "#endif\n", NULL);
    }
    return out->str;
}

/* `pattern` once for each of `names`, which takes the place of @. */
static char *for_each(GPtrArray *names, const char *pattern, const char *separator) {
    GPtrArray *texts = pool_array();
    EACH(const char, name, names)
        g_ptr_array_add(texts, replace_all(pattern, "@", name));
    return array_join(texts, separator);
}

static char *any_of(GPtrArray *names, const char *test) {
    return names->len ? for_each(names, test, " || \\\n    ") : "0";
}

static char *undeprecated(const Model *model) {
    GPtrArray *macros = pool_array();
    EACH(Library, library, model->libraries)
        if (library->chosen && library->about->undeprecate_macro)
            array_add_once(macros, library->about->undeprecate_macro);
    return any_of(macros, "defined(@)");
}

static char *all_installed(const Model *model) {
    GPtrArray *tests = pool_array();
    EACH(Directive, directive, model->preamble)
        if (directive->included && directive->included->wanted)
            g_ptr_array_add(tests, emit_has_include(directive));
    return tests->len ? array_join(tests, " && \\\n    ") : "1";
}

char *emit_standalone(const Model *model, const Restatement *plan, const char *vendor) {
    const char *poison = "";
    if (plan->poisoned_tags->len > 0)
        poison = template_fill(
            "templates/standalone.h.in#poison", "tags",
            for_each(plan->poisoned_tags, prefixed("#define @ CUDA_DYN_POISON_\n"), ""), NULL);
    bool differ = false;
    const char *requirements =
        section(plan, offsetof(Contents, requirements), add_requirement, &differ);
    const char *includes = section(plan, offsetof(Contents, includes), add_include, &differ);
    const char *declarations =
        section(plan, offsetof(Contents, declarations), add_statement, &differ);
    const char *macros = section(plan, offsetof(Contents, defines), add_define, &differ);
    const char *definitions =
        section(plan, offsetof(Contents, definitions), add_statement, &differ);
    const char *guards = section(plan, offsetof(Contents, guards), add_define, &differ);
    const char *restated =
        template_fill("templates/standalone.h.in#restated", "declarations", declarations, "macros",
                      macros, "renames", renames(model), "definitions", definitions, NULL);
    /* These marks have no prefix, as they are for the headers of other loaders to see. */
    const char *restated_before = any_of(plan->presence_macros, "defined(CUDADYN_RESTATED_@)"),
               *marks = for_each(plan->presence_macros, "#define CUDADYN_RESTATED_@\n", "");
    const char *presence = pool_printf(
        "%s%s", model->one_of_majors ? prefixed("defined(" FOLLOWS_HEADERS ") || ") : "",
        any_of(plan->presence_macros, "defined(@)"));
    return template_fill(
        "templates/standalone.h.in#whole", "restated-before", restated_before, "marks", marks,
        "presence", presence, "poison", poison, "all-installed", all_installed(model), "vendor",
        vendor, "defines", emit_defines(model), "feature-tests", feature_tests(plan), "targets",
        target_detection(plan, differ), "requirements", requirements, "includes", includes,
        "layout", template_fold("include/layout.h"), "undeprecated", undeprecated(model), "math",
        plan->uses_math ? embedded_text("templates/standalone.h.in#math") : "", "restated",
        emit_quietly(restated), "guards", guards, NULL);
}
