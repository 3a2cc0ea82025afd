/* libclang reads nvcc's preprocessed text as plain C++, so it sees what the device compiler saw,
 * and needs to know nothing of CUDA. It does not list template instantiations, so a probe at the
 * end of the text takes each kernel's address. */
#include "kernels/scan/types.h"

#include "base/tokens.h"

#define PROBES "cuda-dyn-probes"
#define PROBE "cuda_dyn_probe_"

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
    bool newer = g_regex_match_simple("-std[= ]c\\+\\+2",
                                      array_join(scan->settings->passed_on, " "), G_REGEX_RAW, 0);
    /* -undef: the text has been through the preprocessor, so `linux` is a name like any other. */
    g_ptr_array_extend(parse->arguments,
                       array_of((char *[]){newer ? "-std=gnu++20" : "-std=gnu++17", "-undef",
                                           "-ferror-limit=0", "-Wno-c++11-narrowing", NULL}),
                       NULL, NULL);
    parse_start(parse);
    return parse;
}

static bool has_own_errors(const KernelScan *scan, const Parse *parse) {
    bool found = !parse->unit;
    for (unsigned i = 0; !found && i < clang_getNumDiagnostics(parse->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parse->unit, i);
        const char *file = file_at(clang_getDiagnosticLocation(diagnostic));
        found = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
                !same(file, PROBES) && is_users_file(scan, file);
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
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
} Search;

/* A function with the very symbol of a kernel settles the matter. Else a probe does. */
static enum CXChildVisitResult find_functions(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const Search *search = data;
    if (is_plain_scope(cursor))
        return CXChildVisit_Recurse;
    if ((cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_FunctionDecl) ||
        clang_isInvalidDeclaration(cursor))
        return CXChildVisit_Continue;
    const char *name = take_string(clang_getCursorSpelling(cursor));
    if (g_str_has_prefix(name, PROBE)) {
        CXCursor *function = &search->functions[g_ascii_strtoull(name + strlen(PROBE), NULL, 10)];
        if (function->kind != CXCursor_FunctionDecl)
            clang_visitChildren(cursor, find_reference, function);
    } else if (cursor.kind == CXCursor_FunctionDecl) {
        EACH(Entity, kernel, search->scan->interface->kernels)
            if (g_str_has_suffix(kernel->spelling, name) &&
                same(take_string(clang_Cursor_getMangling(cursor)), kernel->symbol))
                search->functions[kernel_index] = cursor;
    }
    return CXChildVisit_Continue;
}

/* A name that is free in C, and in the launcher. */
static const char *parameter_name(CXCursor parameter, int index, GPtrArray *taken) {
    const char *name = take_string(clang_getCursorSpelling(parameter));
    name = *name ? name_for_c(name) : pool_printf("argument%d", index);
    if (!strpbrk(name, G_CSET_a_2_z)) /* the program may well have a macro N */
        name = pool_printf("%s_", name);
    if (array_has(taken, name)) /* as in a parameter pack */
        name = pool_printf("%s%d", name, index);
    while (array_has(taken, name) || is_one_of(name, "launch_ file_ line_ arguments_"))
        name = pool_printf("%s_", name);
    return name;
}

/* Returns why C cannot declare them, or NULL. */
static const char *read_parameters(Translator *translator, Entity *kernel, CXCursor function) {
    if (function.kind != CXCursor_FunctionDecl || clang_isInvalidDeclaration(function))
        return "its declaration cannot be named from outside, or libclang cannot read it";
    GPtrArray *names = pool_array(), *parameters = pool_array(), *slots = pool_array();
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, i);
        const char *name = parameter_name(parameter, i, names);
        Slot *slot = POOL_NEW(Slot);
        Type *type = restate_parameter(translator, clang_getCursorType(parameter), &slot->size);
        if (!type)
            return pool_printf("its parameter '%s' %s", name, translator->problem);
        g_ptr_array_add(names, (char *)name);
        g_ptr_array_add(parameters, member_new(name, type));
        g_ptr_array_add(slots, slot);
    }
    if (!same(slot_sizes_text(slots), slot_sizes_text(kernel->slots)))
        return pool_printf("its parameters take %s bytes in C, but %s by nvcc's count",
                           slot_sizes_text(slots), slot_sizes_text(kernel->slots));
    kernel->parameters = parameters;
    return NULL;
}

/* Returns whether each kernel got its types. */
static bool read_kernels(const KernelScan *scan, const Parse *parse) {
    GPtrArray *kernels = scan->interface->kernels;
    Search search = {scan, pool_alloc(kernels->len * sizeof(CXCursor))};
    if (parse->unit)
        clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), find_functions, &search);
    Translator *translator = translator_new(scan);
    bool typed = true;
    EACH(Entity, kernel, kernels) {
        kernel->problem = read_parameters(translator, kernel, search.functions[kernel_index]);
        typed &= !kernel->problem;
    }
    translator_finish(translator);
    return typed;
}

/* The standard library and the toolkit's headers take a third as long to parse as nvcc takes to
 * compile a small file, and few parameters need them. So the first pass goes without. Returns
 * the scans that are left for the second. */
static GPtrArray *run_pass(GPtrArray *scans, guint width, bool whole) {
    GPtrArray *parses = pool_array(), *left = pool_array();
    EACH(KernelScan, scan, scans) {
        while (parses->len < MIN(scans->len, scan_index + width)) {
            const KernelScan *next = scans->pdata[parses->len];
            g_ptr_array_add(parses, start(next, whole ? next->text : next->parts->users_text->str));
        }
        Parse *parse = parses->pdata[scan_index];
        parse_wait(parse);
        if ((!whole && has_own_errors(scan, parse)) || !read_kernels(scan, parse))
            g_ptr_array_add(left, scan);
        clang_disposeTranslationUnit(g_steal_pointer(&parse->unit));
    }
    return left;
}

void scan_kernels(GPtrArray *scans, int width) {
    run_pass(run_pass(scans, width, false), width, true);
}
