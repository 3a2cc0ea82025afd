/* Compiles text that the generator has written. */
#include "scan/c_library.h"
#include "scan/scan.h"

static const char *describe(const CompileError *error, const char *text) {
    unsigned offset = 0, column = 1;
    if (!clang_Location_isInSystemHeader(error->location))
        clang_getExpansionLocation(error->location, NULL, NULL, &column, &offset);
    const char *line = offset ? text + offset - (column - 1) : "";
    return pool_printf("  %.*s\n  %.500s", (int)MIN(strcspn(line, "\n"), 500), line,
                       error->message);
}

const char *scan_first_error(const Model *model, const char *text, GPtrArray *include_dirs,
                             bool as_cxx) {
    Parse *parse = parse_new(IN_MEMORY "standalone.c", as_cxx ? "c++" : "c");
    c_library_add(parse, model->request->for_windows);
    /* Older versions of libclang only warn of an undeclared function. */
    parse_treat_as_error(parse, "implicit-function-declaration");
    g_ptr_array_add(parse->arguments, as_cxx ? "-std=gnu++17" : "-std=gnu11");
    parse_add_arguments(parse, "-I", include_dirs);
    parse_text(parse, text);
    GPtrArray *errors = errors_in(parse->unit);
    const char *error = errors->len > 0 ? describe(errors->pdata[0], text) : NULL;
    parse_dispose(parse);
    return error;
}
