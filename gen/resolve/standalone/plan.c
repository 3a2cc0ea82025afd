/* Chooses the declarations that a standalone header restates. The choice is made once, in the
 * model that was resolved, and is carried over by name to each other target's. */
#include "model/syntax.h"
#include "resolve/standalone/planner.h"
#include "scan/targets.h"

/* Constants always come along; a subset has only the other types that its functions reach. */
static bool is_restated_anyway(const Model *host, const Decl *decl) {
    if (!decl->header->wanted || decl->visibility != SEEN_IN_C || decl->kind == DECL_FUNCTION)
        return false;
    if (decl->kind == DECL_TYPEDEF && type_tag(decl->type) && !is_record(type_tag(decl->type)))
        return true;
    if (decl->kind == DECL_ENUM && syntax_is_inline(decl))
        return decl->uses == 0;
    return decl->kind == DECL_ENUM ||
           (decl->kind == DECL_VARIABLE && (decl->body || decl->data_symbol)) ||
           (!host->is_subset && !syntax_is_inline(decl));
}

/* A header that only this target includes goes with the one that includes it. */
static void carry_over_headers(Model *host, const Model *model) {
    GHashTable *known = pool_names();
    EACH(Header, header, host->headers)
        g_hash_table_insert(known, (char *)header->path, header);
    EACH(Header, header, model->headers) {
        const Header *twin = g_hash_table_lookup(known, header->path);
        header->wanted = twin && twin->in_c_view
                             ? twin->wanted
                             : header->library && header->parent && header->parent->wanted;
        if (!twin && !header->platform && g_file_test(header->path, G_FILE_TEST_EXISTS))
            array_add_once(host->files_read, header->path);
    }
}

/* A function keeps the target's types, attributes and body. All else was resolved for its stub.
 * Where attributes count for nothing it takes the host's, so that one line serves both. */
static void carry_over_functions(const Model *host, const Model *model, const Target *target) {
    EACH(Decl, decl, model->decls) {
        const Decl *twin = decl->name ? g_hash_table_lookup(host->names, decl->name) : NULL,
                   own = *decl;
        if (decl->kind != DECL_FUNCTION || !decl->type)
            continue;
        decl->chosen = !twin && decl->body;
        if (!twin || twin->kind != DECL_FUNCTION || !twin->type ||
            (!twin->symbol && !twin->is_foreign && !decl->body))
            continue;
        *decl = *twin;
        decl->header = own.header, decl->offset = own.offset, decl->type = own.type;
        decl->body = own.body, decl->written = own.written, decl->written_at = own.written_at;
        decl->visibility = own.visibility;
        if (!target->lacks_attributes)
            decl->attributes = own.attributes;
        if (own.type->parameters->len == twin->type->parameters->len)
            EACH(Member, parameter, own.type->parameters)
                parameter->default_value =
                    ((Member *)twin->type->parameters->pdata[parameter_index])->default_value;
    }
}

static void carry_over_cxx_members(const Model *host, const Model *model) {
    EACH(Decl, decl, host->decls) {
        Decl *own = decl->cxx_members ? g_hash_table_lookup(model->tags, decl->name) : NULL;
        if (own)
            own->cxx_members = decl->cxx_members;
    }
}

/* Those that C does not see were read for no other target, so they are the same for all. */
static GPtrArray *declared_functions(const Planner *self) {
    GPtrArray *functions = pool_array();
    EACH(Decl, decl, self->host->decls) {
        if (decl->kind != DECL_FUNCTION || !is_declared(decl))
            continue;
        Decl *own = decl->visibility == SEEN_IN_C
                        ? g_hash_table_lookup(self->model->names, decl->name)
                        : decl;
        if (is_declared(own))
            g_ptr_array_add(functions, own);
    }
    return functions;
}

/* In their order, since such headers seldom include what they need. */
static void include_first(Planner *self) {
    EACH(Header, header, self->host->headers)
        EACH(Library, library, self->host->libraries)
            if (header->platform && library->chosen &&
                array_has(library->about->include_first, header->platform))
                array_add_once(self->contents->includes, header->platform);
}

static void restate_all(Planner *self) {
    include_first(self);
    GPtrArray *expansions = restate_macros(self);
    EACH(Decl, decl, self->model->decls)
        if (is_restated_anyway(self->host, decl))
            restate(self, decl);
    EACH(Library, library, self->model->libraries)
        if (library->chosen && library->status)
            restate_names(self, tokenize_string(library->status->spelling));
    /* Types first, so that functions under one condition stand together. */
    GPtrArray *functions = declared_functions(self);
    EACH(Decl, function, functions)
        restate_signature(self, function);
    EACH(Decl, function, functions)
        restate(self, function);
    EACH(GPtrArray, expansion, expansions)
        restate_names(self, expansion);
    EACH(Decl, record, self->pending)
        restate(self, record);
    restate_guards(self);
}

static void report_foreign_includes(const Model *model) {
    EACH(Directive, directive, model->preamble) {
        const Header *header = directive->included;
        if (header && !header->library && !header->platform)
            notice("%s is of no known library and is not restated; include it where it is needed",
                   strchr(directive->line, '<'));
    }
}

/* It is GCC's alone, so libclang passes over it without a trace. */
static void refuse_byte_order(const Header *header) {
    if (!header->wanted || !strstr(header->text, "scalar_storage_order"))
        return;
    const char *at = header->text;
    for (GString *name = pool_string(); next_name(&at, header->text + header->size, name);)
        if (is_one_of(name->str, "scalar_storage_order __scalar_storage_order__"))
            fail(
                "%s uses scalar_storage_order, which a standalone header cannot restate. Generate without --standalone.",
                header->path);
}

static Planner plan_target(Restatement *plan, Contents *contents, const Model *host,
                           const Model *model, GPtrArray *ignored) {
    *contents = (Contents){NULL,
                           pool_array(),
                           pool_array(),
                           pool_array(),
                           pool_array(),
                           pool_array(),
                           find_requirements(model, contents >= &plan->contents[TARGET_COUNT])};
    Planner self = {model,
                    host,
                    ignored,
                    plan,
                    contents,
                    .declared = pool_pointers(),
                    .defined = pool_pointers(),
                    .macros = pool_names(),
                    .blocks = find_blocks(model),
                    .pending = pool_array()};
    restate_all(&self);
    return self;
}

/* The header in which this machine's C library has a name, as sys/select.h for struct timeval, may
 * not exist on Windows. Those that the libraries include there must do. */
static void settle_includes_on_windows(Contents *contents, const Model *model) {
    EACH(const char, name, contents->includes)
        if (!array_has(model->platform_includes, name) && !same(name, "stdarg.h")) {
            contents->includes = model->platform_includes;
            return;
        }
}

static Planner plan_reading(Restatement *plan, int index, Model *host, const Model *model,
                            GPtrArray *ignored) {
    carry_over_headers(host, model);
    carry_over_functions(host, model, &targets[index % TARGET_COUNT]);
    carry_over_cxx_members(host, model);
    Planner planner = plan_target(plan, &plan->contents[index], host, model, ignored);
    if (targets[index % TARGET_COUNT].triple)
        settle_includes_on_windows(&plan->contents[index], model);
    return planner;
}

static void plan_other_targets(Restatement *plan, Model *host, TargetScan *scan,
                               GPtrArray *ignored) {
    for (int i = 1; i < TARGET_COUNT; i++) {
        TargetReading reading = target_scan_next(scan);
        if (reading.model) {
            plan_reading(plan, i, host, reading.model, ignored);
            continue;
        }
        plan->contents[i] = plan->contents[0];
        if (!reading.error) /* a target on Linux, where the first refuses too */
            continue;
        notice(
            "the standalone header will stop with #error under %s, for which the headers cannot be read here: %s",
            targets[i].title, reading.error);
        plan->contents[i].refusal = reading.error;
    }
}

static void plan_cxx(Restatement *plan, Model *host, TargetScan *scan, GPtrArray *ignored) {
    GPtrArray *left_out = pool_array(), *errors = pool_array();
    for (int i = TARGET_COUNT; i < READING_COUNT; i++) {
        TargetReading reading = target_scan_next(scan);
        int in_c = i - TARGET_COUNT;
        if (reading.error) {
            g_ptr_array_add(errors, (char *)reading.error);
            give_cxx_the_c_forms(plan, in_c);
        } else if (!reading.model) {
            plan->contents[i] = plan->contents[in_c];
        } else {
            settle_cxx_macros(reading.model, reading.in_c, reading.only_in_cxx);
            Planner planner = plan_reading(plan, i, host, reading.model, ignored);
            name_cxx_left_out(&planner, reading.only_in_cxx, left_out);
            keep_built_in_as_c(&plan->contents[i], &plan->contents[in_c], host);
            plan->has_cxx_forms = true;
        }
    }
    if (errors->len > 0)
        notice(
            "C++ gets the declarations that the headers have for C%s, as its own cannot be restated: %s",
            plan->has_cxx_forms ? " on some targets" : "", (char *)errors->pdata[0]);
    if (left_out->len > 0)
        notice("left out, as the headers have them only for C++: %s", name_list(left_out));
}

Restatement *restatement_plan(Model *model, GPtrArray *ignored) {
    Restatement *plan = POOL_NEW(Restatement);
    *plan = (Restatement){.feature_tests = pool_array(),
                          .presence_macros = pool_array(),
                          .poisoned_tags = pool_array()};
    EACH(Macro, macro, model->macros)
        if (macro->header->wanted && macro_is_feature_test(macro) &&
            !any_glob_matches(ignored, macro->name))
            g_ptr_array_add(plan->feature_tests, define_new(macro, true));
    EACH(Header, header, model->headers)
        refuse_byte_order(header);
    TargetScan *scan = target_scan_start(model);
    Planner planner = plan_target(plan, &plan->contents[0], model, model, ignored);
    if (model->request->for_windows) {
        notice(
            "the standalone header will serve only Windows, as the headers cannot be read for Linux here");
        plan->contents[0].refusal = "they were read on Windows";
    }
    watch_unguarded_headers(&planner);
    report_foreign_includes(model);
    report_macros(&planner);
    plan_other_targets(plan, model, scan, ignored);
    plan_cxx(plan, model, scan, ignored);
    return plan;
}
