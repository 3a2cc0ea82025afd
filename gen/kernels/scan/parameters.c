/* libclang reads nvcc's preprocessed text as plain C++, so it sees what the device compiler saw,
 * and needs to know nothing of CUDA. It does not list template instantiations, so a probe at the
 * end of the text takes each kernel's address.
 *
 * The types are restated from the highest architecture's view, and the other views must agree. */
#include "kernels/scan/readers.h"
#include "scan/c_library.h"

#define PROBES "cuda-dyn-probes"
#define PROBE "cuda_dyn_probe_"

/* A template can point to ever new instances of itself. */
enum { DEEPEST_INSTANCE = 8, MOST_INSTANCES = 4096 };

static bool is_overloaded(const KernelScan *scan, const Entity *kernel) {
    EACH(Entity, other, scan->interface->kernels)
        if (other != kernel && same(other->spelling, kernel->spelling))
            return true;
    return false;
}

/* Either may fail: the name alone if it is overloaded, the cast if nvcc left a type mangled. */
static const char *probes_of(const KernelScan *scan) {
    GString *text = pool_string();
    g_string_append(text, "\n# 1 \"" PROBES "\"\n");
    EACH(Entity, kernel, scan->interface->kernels) {
        if (!is_overloaded(scan, kernel))
            g_string_append_printf(text, "auto " PROBE "%u_name = &::%s;\n", kernel_index,
                                   kernel->spelling);
        if (kernel->overload)
            g_string_append_printf(text,
                                   "auto " PROBE "%u_cast = static_cast<void (*)%s>(&::%s);\n",
                                   kernel_index, kernel->overload, kernel->spelling);
    }
    return text->str;
}

static Parse *start(const KernelScan *scan, const char *text) {
    Parse *parse = parse_new("cuda-dyn-kernels.cpp", "c++");
    parse->options = CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_KeepGoing;
    parse_replace_file(parse, parse->path, pool_take(g_strconcat(text, probes_of(scan), NULL)));
    /* -undef: the text has been through the preprocessor, so `linux` is a name like any other. */
    g_ptr_array_extend(
        parse->arguments,
        array_of((char *[]){(char *)scan->settings->cxx_standard, "-undef", "-ferror-limit=0",
                            "-Wno-c++11-narrowing", "-fno-access-control", NULL}),
        NULL, NULL);
    if (((Preprocessed *)scan->views->pdata[0])->is_from_msvc)
        g_ptr_array_add(parse->arguments, "--target=x86_64-pc-windows-msvc");
    else
        c_library_add(parse, false);
    parse_start(parse);
    return parse;
}

static bool has_own_errors(const KernelScan *scan, const Parse *parse) {
    if (!parse->unit)
        return true;
    GPtrArray *errors = errors_in(parse->unit);
    EACH(const CompileError, error, errors)
        if (!same(file_at(error->location), PROBES) &&
            is_users_file(scan, file_at(error->location)))
            return true;
    return false;
}

static enum CXChildVisitResult find_reference(CXCursor cursor, CXCursor parent,
                                              CXClientData found) {
    (void)parent;
    if (cursor.kind != CXCursor_DeclRefExpr)
        return clang_isExpression(cursor.kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    if (clang_getCursorReferenced(cursor).kind == CXCursor_FunctionDecl)
        *(CXCursor *)found = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

typedef struct {
    const KernelScan *scan;
    CXCursor *functions; /* one for each kernel */
} KernelLookup;

/* A function with the very symbol of a kernel settles the matter. Else a probe does. */
static enum CXChildVisitResult find_functions(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const KernelLookup *lookup = data;
    if (is_plain_scope(cursor))
        return CXChildVisit_Recurse;
    if ((cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_FunctionDecl) ||
        clang_isInvalidDeclaration(cursor))
        return CXChildVisit_Continue;
    const char *name = take_string(clang_getCursorSpelling(cursor));
    if (g_str_has_prefix(name, PROBE)) {
        CXCursor *function = &lookup->functions[g_ascii_strtoull(name + strlen(PROBE), NULL, 10)];
        if (function->kind != CXCursor_FunctionDecl)
            clang_visitChildren(cursor, find_reference, function);
    } else if (cursor.kind == CXCursor_FunctionDecl) {
        EACH(Entity, kernel, lookup->scan->interface->kernels)
            if (g_str_has_suffix(kernel->spelling, name) &&
                same(take_string(clang_Cursor_getMangling(cursor)), plain_symbol(kernel->symbol)))
                lookup->functions[kernel_index] = cursor;
    }
    return CXChildVisit_Continue;
}

/* The declaration of each kernel. */
static CXCursor *functions_in(const KernelScan *scan, const Parse *parse) {
    KernelLookup lookup = {scan, pool_alloc(scan->interface->kernels->len * sizeof(CXCursor))};
    if (parse->unit)
        clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), find_functions, &lookup);
    return lookup.functions;
}

static bool is_readable(CXCursor function) {
    return function.kind == CXCursor_FunctionDecl && !clang_isInvalidDeclaration(function);
}

/* Returns why C cannot declare them, or NULL. */
static const char *read_parameters(Translator *translator, Entity *kernel, CXCursor function) {
    if (!is_readable(function))
        return "its declaration cannot be named from outside, or libclang cannot read it";
    GPtrArray *parameters = pool_array(), *slots = pool_array();
    const char *problem = NULL;
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, i);
        const char *name =
            *field_name(parameter) ? field_name(parameter) : pool_printf("argument%d", i);
        Slot *slot = POOL_NEW(Slot);
        Type *type = restate_parameter(translator, clang_getCursorType(parameter), &slot->size);
        if (!type && !problem) /* the program needs the other parameters' types all the same */
            problem = pool_printf("its parameter '%s' %s", name, translator->problem);
        g_ptr_array_add(parameters, member_new(name, type));
        g_ptr_array_add(slots, slot);
    }
    if (problem)
        return problem;
    if (!same(slot_sizes_text(slots), slot_sizes_text(kernel->slots)))
        return pool_printf("its parameters take %s bytes in C, but %s by nvcc's count",
                           slot_sizes_text(slots), slot_sizes_text(kernel->slots));
    kernel->parameters = parameters;
    return NULL;
}

/* The declarations that one view has. */
typedef struct {
    Parse *parse;
    const char *where; /* "on sm_90" */
    const CXCursor *functions;
    const char *beyond_reach; /* an instance of a template that was left without fields */
} Reading;

/* Compares each kernel with the first of `earlier` that has it. Returns whether there is a kernel
 * that none of those has. */
static bool require_agreement(const KernelScan *scan, GPtrArray *earlier, const Reading *next) {
    bool *compared = pool_alloc(scan->interface->kernels->len), has_new = false;
    EACH(const Reading, first, earlier) {
        Agreement *agreement = agreement_new(scan, first->where, next->where, NULL);
        EACH(const Entity, kernel, scan->interface->kernels) {
            CXCursor a = first->functions[kernel_index], b = next->functions[kernel_index];
            if (compared[kernel_index] || !is_readable(a) || !is_readable(b))
                continue;
            compared[kernel_index] = true;
            if (compare_kernels(agreement, a, b))
                fail_at(scan->interface->source->path,
                        "the parameters of %s differ between architectures: %s. "
                        "Keep __CUDA_ARCH__ out of their types.",
                        kernel->spelling, agreement->problem);
        }
    }
    EACH(Entity, kernel, scan->interface->kernels)
        if (!compared[kernel_index] && is_readable(next->functions[kernel_index])) {
            kernel->problem = "it is not compiled for the highest architecture";
            has_new = true;
        }
    return has_new;
}

/* Parses the views of all scans in their order, a few ahead of the one that is being read. */
typedef struct {
    GPtrArray *scans, *parses;
    guint width, taken, next_scan, next_view;
    bool whole; /* with the system's headers */
} Pass;

static const char *text_of(const Pass *pass, const Preprocessed *view) {
    return pass->whole ? view->text : view->users_text->str;
}

static Parse *next_parse(Pass *pass) {
    while (pass->next_scan < pass->scans->len && pass->parses->len < pass->taken + pass->width) {
        const KernelScan *scan = pass->scans->pdata[pass->next_scan];
        const Preprocessed *view = scan->views->pdata[pass->next_view];
        g_ptr_array_add(pass->parses, start(scan, text_of(pass, view)));
        pass->next_view = (pass->next_view + 1) % scan->views->len;
        pass->next_scan += pass->next_view == 0;
    }
    Parse *parse = pass->parses->pdata[pass->taken++];
    parse_wait(parse);
    return parse;
}

/* Parses the text again, for as long as the parameters reach instances that it has not asked for.
 */
static void instantiate(const KernelScan *scan, Reading *reading, const char *text) {
    GHashTable *asked = pool_names();
    GString *requests = g_string_append(pool_string(), "\n# 1 \"" PROBES "\"\n");
    for (int depth = 0;; depth++) {
        GPtrArray *lacking = instances_lacking(scan, reading->functions);
        const char *fresh = NULL;
        EACH(char, name, lacking)
            if (g_hash_table_add(asked, name))
                append(requests, "static_assert(sizeof(::", fresh = name, "), \"\");\n", NULL);
        if (!fresh)
            return;
        if (depth == DEEPEST_INSTANCE || g_hash_table_size(asked) > MOST_INSTANCES) {
            reading->beyond_reach = fresh;
            return;
        }
        parse_dispose(reading->parse);
        reading->parse = start(scan, pool_take(g_strconcat(text, requests->str, NULL)));
        parse_wait(reading->parse);
        reading->functions = functions_in(scan, reading->parse);
    }
}

static Reading *next_reading(Pass *pass, const KernelScan *scan, const Preprocessed *view) {
    Reading *reading = POOL_NEW(Reading);
    Parse *parse = next_parse(pass);
    *reading =
        (Reading){parse, pool_printf("on %s", view->architecture), functions_in(scan, parse), NULL};
    instantiate(scan, reading, text_of(pass, view));
    return reading;
}

/* Returns false if the scan needs the whole text. */
static bool read_views(Pass *pass, const KernelScan *scan) {
    Reading *highest = next_reading(pass, scan, scan->views->pdata[0]);
    GPtrArray *kept = array_of_one(highest);
    Translator *translator = translator_new(scan);
    if (highest->beyond_reach)
        g_ptr_array_add(
            scan->interface->notes,
            pool_printf(
                "%s lies behind too many pointers to templates, so it is neither restated nor compared",
                highest->beyond_reach));
    bool enough = pass->whole || !has_own_errors(scan, highest->parse);
    EACH(Entity, kernel, scan->interface->kernels) {
        kernel->problem =
            enough ? read_parameters(translator, kernel, highest->functions[kernel_index]) : NULL;
        enough &= pass->whole || !kernel->problem;
    }
    for (guint i = 1; i < scan->views->len; i++) {
        Reading *next = next_reading(pass, scan, scan->views->pdata[i]);
        enough = enough && (pass->whole || !has_own_errors(scan, next->parse));
        if (enough && require_agreement(scan, kept, next))
            g_ptr_array_add(kept, next);
        else
            parse_dispose(next->parse);
    }
    if (enough)
        translator_finish(translator);
    EACH(const Reading, reading, kept)
        parse_dispose(reading->parse);
    return enough;
}

/* Returns the scans that are left for another pass. */
static GPtrArray *run_pass(GPtrArray *scans, guint width, bool whole) {
    Pass pass = {scans, pool_array(), .width = width, .whole = whole};
    GPtrArray *left = pool_array();
    EACH(KernelScan, scan, scans)
        if (!read_views(&pass, scan))
            g_ptr_array_add(left, scan);
    return left;
}

/* The standard library and the toolkit's headers take a third as long to parse as nvcc takes to
 * compile a small file, and few parameters need them. So the first pass goes without. */
void scan_kernels(GPtrArray *scans, int width) {
    EACH(const KernelScan, scan, scans)
        entries_read(scan);
    run_pass(run_pass(scans, width, false), width, true);
}
