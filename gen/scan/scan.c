/* Parses the header twice, at the same time: as C, and as C++ with every variant macro defined.
 * The second view finds what C cannot see: C++-only functions, per-thread stream variants,
 * default arguments, headers that clash with the first, and the further headers. Stand-ins from
 * the descriptions keep it from parsing heavy C++ headers, so that it takes no longer than the
 * first. Where the headers are no C at all, the first view is C++ with the real C++ library. */
#include "scan/scan.h"

#include "model/macros.h"
#include "model/toolkit.h"
#include "scan/c_library.h"
#include "scan/view.h"

const char *scan_clang_version(void) {
    return take_string(clang_getClangVersion());
}

static GPtrArray *variant_macros(const ScanRequest *request) {
    GPtrArray *macros = pool_array();
    EACH(Description, description, request->descriptions) {
        const char *macro = description->variant_macro;
        if (macro)
            array_add_once(macros, macro);
    }
    return macros;
}

static void add_stand_ins(Parse *parse, const ScanRequest *request, bool shortcuts) {
    GPtrArray *folders = pool_array();
    g_ptr_array_extend(folders, request->include_dirs, NULL, NULL);
    g_ptr_array_extend(folders, request->system_dirs, NULL, NULL);
    EACH(Description, description, request->descriptions) {
        EACH(StandIn, stand_in, shortcuts ? description->shortcuts : description->stand_ins) {
            const char *path = find_header(folders, stand_in->header);
            if (path)
                parse_replace_file(parse, path, stand_in->text);
        }
    }
}

typedef enum { AS_C, AS_WHOLE_CXX, AS_CXX_WITH_SHORTCUTS, AS_CXX, AS_TARGETS_CXX } Reading;

static Parse *prepare_view(const ScanRequest *request, Reading reading) {
    bool is_cxx = reading != AS_C;
    bool is_second = reading == AS_CXX_WITH_SHORTCUTS || reading == AS_CXX;
    Parse *parse =
        is_second ? further_parse_new(request) : parse_new(request->path, is_cxx ? "c++" : "c");
    parse->options |= CXTranslationUnit_DetailedPreprocessingRecord;
    if (request->text && !is_second)
        parse_replace_file(parse, parse->path, request->text);
    GPtrArray *variants = variant_macros(request), *defines = pool_array();
    EACH(char, define, request->defines)
        if (!array_has(variants, pool_copy(define, strcspn(define, "="))))
            g_ptr_array_add(defines, define);
    parse_add_arguments(parse, "-I", request->include_dirs);
    GPtrArray *system_dirs = pool_array();
    EACH(char, folder, request->system_dirs)
        if (!is_system_include_dir(folder))
            g_ptr_array_add(system_dirs, folder);
    parse_add_arguments(parse, "-isystem", system_dirs);
    c_library_add(parse, request->for_windows);
    g_ptr_array_add(parse->arguments, is_second ? "-std=gnu++14"
                                      : is_cxx  ? "-std=gnu++17"
                                                : "-std=gnu11");
    if (is_cxx && reading != AS_WHOLE_CXX) {
        g_ptr_array_add(parse->arguments, "-nostdinc++");
        g_ptr_array_add(parse->arguments, "-U_GNU_SOURCE");
        add_stand_ins(parse, request, false);
    }
    if (is_second)
        parse_add_arguments(parse, "-D", variants);
    if (reading == AS_CXX_WITH_SHORTCUTS)
        add_stand_ins(parse, request, true);
    parse_add_arguments(parse, "-D", defines);
    if (*request->prelude)
        parse_replace_file(parse, PRELUDE_PATH, request->prelude);
    return parse;
}

static Parse *start_view(const ScanRequest *request, Reading reading) {
    Parse *parse = prepare_view(request, reading);
    if (*request->prelude) /* ahead of HEADER, which may come by -include too */
        g_ptr_array_insert(parse->arguments, 0, "-include" PRELUDE_PATH);
    parse_start(parse);
    return parse;
}

Parse *view_prepare_target(const ScanRequest *request, bool as_cxx) {
    return prepare_view(request, as_cxx ? AS_TARGETS_CXX : AS_C);
}

void view_read(View *view) {
    g_autoptr(GArray) cursors = children_of(clang_getTranslationUnitCursor(view->unit));
    view_read_preprocessor(view, cursors);
    view_read_directives(view);
    view_read_decls(view, cursors);
}

/* Keeps HEADER's includes, and the macros that it defines for them. */
static void settle_preamble(Model *model) {
    GPtrArray *kept = pool_array();
    guint through_last_include = 0;
    EACH(Directive, directive, model->preamble) {
        Macro *macro = directive->defined;
        if (macro && (macro->undefined || (macro->guards_to && !macro_is_feature_test(macro))))
            continue;
        if (macro)
            directive->line =
                pool_printf("#ifndef %s\n#define %s\n#endif", macro->name, macro_definition(macro));
        g_ptr_array_add(kept, directive);
        if (!macro)
            through_last_include = kept->len;
    }
    g_ptr_array_set_size(kept, (int)through_last_include);
    model->preamble = kept;
}

/* It may have been found beside the file that included it. */
static void search_folder_of(ScanRequest *request, const Header *header) {
    const char *folder = folder_of(header->path);
    if (!is_system_include_dir(folder))
        array_add_once(request->include_dirs, folder);
}

/* The same libraries without the rest of HEADER, and without a variant macro that it defines. */
static ScanRequest bare_request(const ScanRequest *request, const Model *model) {
    GPtrArray *variants = variant_macros(request);
    GString *text = pool_string();
    ScanRequest bare = *request;
    bare.include_dirs = pool_array();
    g_ptr_array_extend(bare.include_dirs, request->include_dirs, NULL, NULL);
    EACH(Directive, directive, model->preamble) {
        const Header *header = directive->included;
        if (!header && array_has(variants, directive->defined->name))
            continue;
        g_string_append_printf(text, "%s\n", directive_text(directive));
        if (header && header->library)
            search_folder_of(&bare, header);
    }
    bare.path = "cuda-dyn-includes.h";
    bare.text = text->str;
    return bare;
}

static bool defines_variant(const ScanRequest *request, const Model *model) {
    GPtrArray *variants = variant_macros(request);
    EACH(Directive, directive, model->preamble)
        if (directive->defined && array_has(variants, directive->defined->name))
            return true;
    return false;
}

static bool needs_cxx(const Library *library) {
    return library->about->is_cxx || library->about->variant_macro;
}

static bool needs_cxx_view(const Model *model) {
    EACH(Library, library, model->libraries)
        if (library->present && needs_cxx(library))
            return true;
    return false;
}

static bool parses_as_cxx(const Header *header) {
    return header->described && needs_cxx(header->library);
}

/* Without the headers that are only known to be C, but with the libraries that those include. */
static ScanRequest cxx_only_request(const ScanRequest *request, const Model *model) {
    ScanRequest bare = bare_request(request, model);
    GString *text = pool_string();
    EACH(Directive, directive, model->preamble)
        if (directive->defined)
            append(text, directive->line, "\n", NULL);
    EACH(Header, header, model->headers) {
        bool outermost = parses_as_cxx(header);
        for (const Header *parent = header->parent; parent; parent = parent->parent)
            outermost &= !parses_as_cxx(parent);
        if (!outermost)
            continue;
        append(text, "#include <", base_name(header->path), ">\n", NULL);
        search_folder_of(&bare, header);
    }
    bare.text = text->str;
    return bare;
}

static Parse *parse_again(Parse *failed, ScanRequest request) {
    parse_dispose(failed);
    Parse *parse = start_view(&request, AS_CXX);
    parse_wait(parse);
    return parse;
}

/* HEADER is scanned for its includes; the model then comes from those alone. */
static Model *scan_without_variant(const ScanRequest *request, const Model *first) {
    ScanRequest bare = bare_request(request, first);
    Model *model = scan(&bare);
    GPtrArray *preamble = pool_array();
    EACH(Directive, directive, first->preamble)
        if (directive->defined && array_has(variant_macros(request), directive->defined->name))
            g_ptr_array_add(preamble, directive);
    g_ptr_array_extend(preamble, model->preamble, NULL, NULL);
    model->preamble = preamble;
    EACH(Header, header, first->headers)
        if (header->users_own)
            g_ptr_array_add(model->headers, header);
    return model;
}

static unsigned count_lines(const char *text) {
    return array_split(text, "\n")->len;
}

/* If both fail, the errors that count are those of the language in which the headers get further.
 */
static Parse *parse_as_cxx_instead(ScanRequest *request, Parse *c) {
    const char *errors = parse_errors(c);
    Parse *cxx = start_view(request, AS_WHOLE_CXX);
    parse_wait(cxx);
    if (parse_errors(cxx)) {
        bool lacks_cxx_header = g_regex_match_simple("'[^.']+' file not found", errors, 0, 0);
        bool is_cxx = lacks_cxx_header || count_lines(parse_errors(cxx)) < count_lines(errors);
        parse_require_success(is_cxx ? cxx : c);
    }
    if (request->restating)
        fail("--standalone needs headers that compile as C, and these compile only as C++. Leave "
             "the option out.\n%.*s",
             (int)strcspn(errors, "\n"), errors);
    parse_dispose(c);
    request->as_cxx = true;
    return cxx;
}

/* Returns NULL if the headers have to be read for Windows instead. */
/* A header of C that lacks an #include <stdbool.h> passes as C++, where it means other symbols. */
static void require_c_api(const Model *model, const char *errors_as_c) {
    GHashTable *bound = pool_pointers();
    EACH(Decl, decl, model->decls)
        if (decl->symbol)
            g_hash_table_add(bound, library_of(decl));
    EACH(Unbound, unbound, model->unbound) {
        const Library *library = library_of(unbound->decl);
        if (library && !g_hash_table_contains(bound, library))
            fail("the headers of %s do not compile as C, and as C++ they declare no extern \"C\" "
                 "function. If they are C, mend this, perhaps with include-first:\n%.*s",
                 library->about->name, (int)strcspn(errors_as_c, "\n"), errors_as_c);
    }
}

static Model *scan_views(const ScanRequest *given) {
    ScanRequest *request = memcpy(POOL_NEW(ScanRequest), given, sizeof *given);
    Parse *c = start_view(request, AS_C), *cxx = start_view(request, AS_CXX_WITH_SHORTCUTS);
    bool has_choice = ON_WINDOWS && !request->for_windows;
    Model *model = model_new(request->descriptions);
    model->request = request;
    parse_wait(c);
    if (has_choice && parse_errors(c))
        return NULL;
    const char *errors_as_c = parse_errors(c);
    if (errors_as_c)
        c = parse_as_cxx_instead(request, c);
    View *c_view = view_new(model, c, false, NULL);
    view_read(c_view);
    if (errors_as_c)
        require_c_api(model, errors_as_c);
    settle_preamble(model);
    parse_wait(cxx);
    if (has_choice && !request->restating && asks_for_windows(model))
        return NULL;
    if (defines_variant(request, model))
        return scan_without_variant(request, model);

    /* HEADER's own code need not be C++, or may need what a shortcut lacks. */
    if (parse_errors(cxx))
        cxx = parse_again(cxx, bare_request(request, model));
    if (parse_errors(cxx) && needs_cxx_view(model)) /* nor need a described library's */
        cxx = parse_again(cxx, cxx_only_request(request, model));
    if (has_choice && parse_errors(cxx) && needs_cxx_view(model))
        return NULL;
    if (needs_cxx_view(model))
        parse_require_success(cxx);
    if (!parse_errors(cxx)) {
        view_read(view_new(model, cxx, true, c_view));
        further_settle(model, cxx);
    }
    parse_dispose(cxx);
    return model;
}

static Model *scan_for_a_system(ScanRequest *request) {
    Model *model = scan_views(request);
    if (model)
        return model;
    request->for_windows = true;
    return scan_views(request);
}

/* Of the libraries that the model has, or without one of all that it may have. No built-in prelude
 * changes a declaration. */
static const char *prelude_of(GPtrArray *descriptions, const Model *model) {
    GString *text = pool_string();
    EACH(Description, about, descriptions)
        if (about->prelude && !about->built_in &&
            (!model || model_library(model, about->name)->present))
            append(text, replace_all(about->prelude, "\\n", "\n"), "\n", NULL);
    return text->str;
}

Model *scan(const ScanRequest *request) {
    ScanRequest guess = *request;
    guess.prelude = prelude_of(request->descriptions, NULL);
    Model *model = scan_for_a_system(&guess);
    const char *prelude = prelude_of(request->descriptions, model);
    if (same(prelude, guess.prelude))
        return model;
    guess.prelude = prelude;
    return scan_for_a_system(&guess);
}
