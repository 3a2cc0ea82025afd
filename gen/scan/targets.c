/* Reads the headers as other targets would. None of their C libraries is at hand, so this
 * machine's serves for all. A prelude includes it while the compiler's macros are still the true
 * ones, and then changes those to the target's. Errors within the C library are passed over. */
#include "scan/targets.h"

#include "base/template.h"
#include "model/macros.h"
#include "model/toolkit.h"
#include "scan/view.h"

#define STAND_INS "/cuda-dyn-in-memory/target" /* no such folder is on the disk */

/* Not an inner file of the C library, which programs may not include. */
static bool is_public(const Header *header) {
    return header->platform && header->in_c_view && header->parent &&
           g_str_has_suffix(header->path, pool_printf("/%s", header->platform));
}

static void append_c_library(GString *out, const Model *host, const Target *target) {
    if (target->triple) { /* Clang's stdint.h knows how wide long is there, and glibc's does not */
        append(
            out,
            "#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n#define _BITS_STDINT_INTN_H\n#define _BITS_STDINT_UINTN_H\n"
            "#define __intptr_t_defined\n#if __has_include(<features.h>)\n#include <features.h>\n#endif\n",
            NULL);
        return;
    }
    EACH(Macro, macro, host->macros)
        if (macro_is_feature_test(macro))
            append(out, "#define ", macro_definition(macro), "\n", NULL);
    EACH(Header, header, host->headers)
        if (is_public(header))
            append(out, "#include <", header->platform, ">\n", NULL);
}

static const char *prelude_for(const Model *host, const Target *target) {
    GString *out = pool_string();
    append_c_library(out, host, target);
    GPtrArray *undefines = array_split(target->undefines, " "),
              *defines = array_split(target->defines, " ");
    EACH(const char, name, undefines)
        append(out, "#undef ", name, "\n", NULL);
    EACH(const char, define, defines)
        append(out, "#define ", replace_all(define, "=", " "), "\n", NULL);
    return out->str;
}

static void stand_in(Parse *parse, const char *names, const char *text) {
    GPtrArray *list = array_split(names, " ");
    EACH(const char, name, list)
        parse_replace_file(parse, pool_printf(STAND_INS "/%s", name), text);
}

static void aim_at_windows(Parse *parse, const Target *target) {
    const char *arguments[] = {"-target", target->triple, "-ffreestanding", "-fms-extensions",
                               "-nostdlibinc"};
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        g_ptr_array_add(parse->arguments, (char *)arguments[i]);
    parse_add_arguments(parse, "-idirafter", system_include_folders());
    stand_in(parse, "windows.h", embedded_text("templates/windows_stand_in.h.in"));
    stand_in(parse, "windef.h winnt.h wtypes.h basetsd.h BaseTsd.h guiddef.h winsock2.h",
             "#include <windows.h>\n");
    stand_in(parse, "crtdefs.h direct.h intrin.h io.h process.h sal.h winapifamily.h", "");
    stand_in(parse, "poppack.h", "#pragma pack(pop)\n");
    for (int bytes = 1; bytes <= 8; bytes *= 2)
        stand_in(parse, pool_printf("pshpack%d.h", bytes),
                 pool_printf("#pragma pack(push, %d)\n", bytes));
}

static Parse *start_target(const Model *host, const Target *target) {
    Parse *parse = view_prepare_c(host->request);
    parse->options |= CXTranslationUnit_KeepGoing;
    stand_in(parse, "prelude.h", prelude_for(host, target));
    g_ptr_array_add(parse->arguments, "-isystem" STAND_INS);
    g_ptr_array_add(parse->arguments, "-include" STAND_INS "/prelude.h");
    g_ptr_array_add(parse->arguments, "-ferror-limit=0");
    if (target->triple)
        aim_at_windows(parse, target);
    parse_start(parse);
    return parse;
}

static bool is_in_body(const View *view, CXSourceLocation location) {
    CXCursor cursor = clang_getCursor(view->unit, location);
    return (clang_isStatement(cursor.kind) || clang_isExpression(cursor.kind)) &&
           clang_getCursorSemanticParent(cursor).kind == CXCursor_FunctionDecl;
}

/* What only GCC or another processor knows is no fault of the header, and bears on no type. */
static bool is_harmless(const View *view, CXSourceLocation location, const char *message) {
    return g_regex_match_simple("\\battribute\\b|builtin|\\basm\\b|'_Float", message, 0, 0) ||
           (!view->target->triple && is_in_body(view, location));
}

static const char *first_error(View *view) {
    const char *found = NULL;
    for (unsigned i = 0; !found && i < clang_getNumDiagnostics(view->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(view->unit, i);
        CXFile file = NULL;
        unsigned line = 0;
        clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, NULL,
                                   NULL);
        const Header *header = g_hash_table_lookup(view->headers, file);
        const char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && header &&
            !header->platform &&
            !is_harmless(view, clang_getDiagnosticLocation(diagnostic), message))
            found = pool_printf("%s:%u: %.200s", base_name(header->path), line, message);
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

static TargetReading read_target(const Model *host, const Target *target, Parse *parse) {
    parse_wait(parse);
    if (!parse->unit)
        return (TargetReading){NULL, "libclang cannot parse for it"};
    Model *model = model_new(pool_array());
    model->libraries = host->libraries;
    model->request = host->request;
    View *view = view_new(model, parse, false, NULL);
    view->target = target;
    view_read(view);
    const char *error = first_error(view);
    parse_dispose(parse);
    return (TargetReading){error ? NULL : model, error};
}

void scan_targets(Model *host, TargetReading readings[TARGET_COUNT]) {
    readings[0] = (TargetReading){host, NULL};
    Parse *next = start_target(host, &targets[1]);
    for (int i = 1; i < TARGET_COUNT; i++) { /* two at a time, to bound the memory */
        Parse *parse = next;
        next = i + 1 < TARGET_COUNT ? start_target(host, &targets[i + 1]) : NULL;
        readings[i] = read_target(host, &targets[i], parse);
    }
}
