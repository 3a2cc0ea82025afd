/* Reads the headers as other targets would. None of their C libraries is at hand, so this
 * machine's serves for all. A prelude includes it while the compiler's macros are still the true
 * ones, and then changes those to the target's. Errors within the C library are passed over.
 * On Windows, the real headers of that system serve where their stand-ins will not do.
 *
 * The parses run on threads, a few ahead of the reading that is asked for. */
#include "scan/targets.h"

#include "base/template.h"
#include "model/macros.h"
#include "model/toolkit.h"
#include "scan/view.h"

#define STAND_INS IN_MEMORY "target"

enum { MOST_AT_ONCE = 3 }; /* keeps two cores busy, and bounds the memory */

/* Not an inner file of the C library, which programs may not include. */
static bool is_public(const Header *header) {
    return header->platform && header->in_c_view && header->parent &&
           g_str_has_suffix(header->path, pool_printf("/%s", header->platform));
}

static void append_c_library(GString *out, const Model *host, const Target *target, bool natively) {
    if (target->triple &&
        !natively) { /* Clang's stdint.h knows how wide long is there, and glibc's does not */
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
    g_string_append(out,
                    "#include <stddef.h>\n"); /* C++ alone may ask for it, and it needs Clang */
    if (natively && !host->request->for_windows) {
        g_string_append(out, "#include <stdlib.h>\n#include <windows.h>\n");
        return;
    }
    EACH(Header, header, host->headers)
        if (is_public(header))
            append(out, "#include <", header->platform, ">\n", NULL);
}

static const char *prelude_for(const Model *host, const Target *target, bool natively) {
    GString *out = pool_string();
    append_c_library(out, host, target, natively);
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

/* With the macro, std::size_t is ::size_t. */
static void stand_in_for_cxx_library(Parse *parse) {
    GPtrArray *names = array_split(C_LIBRARY_IN_CXX, " ");
    EACH(const char, name, names)
        stand_in(parse, name, pool_printf("#include <%s.h>\n#define std\n", name + 1));
}

static Parse *start_target(const Model *host, const Target *target, bool as_cxx, bool natively) {
    ScanRequest request = *host->request;
    request.for_windows = natively;
    Parse *parse = view_prepare_target(&request, as_cxx);
    parse->options |= CXTranslationUnit_KeepGoing;
    stand_in(parse, "prelude.h", prelude_for(host, target, natively));
    g_ptr_array_add(parse->arguments, "-isystem" STAND_INS);
    g_ptr_array_add(parse->arguments, "-include" STAND_INS "/prelude.h");
    if (*host->request->prelude)
        g_ptr_array_add(parse->arguments, "-include" PRELUDE_PATH);
    g_ptr_array_add(parse->arguments, "-ferror-limit=0");
    if (natively)
        g_ptr_array_add(parse->arguments, "-fms-extensions");
    else if (target->triple)
        aim_at_windows(parse, target);
    if (as_cxx)
        stand_in_for_cxx_library(parse);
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

/* What C does not see may need the C++ library, which is not read. */
static bool is_of_concern(const View *view, Place place) {
    return !view->in_c ||
           (of_described_library(place.header) && !view_is_hidden_from_c(view, place));
}

static const char *first_error(View *view) {
    const char *found = NULL;
    for (unsigned i = 0; !found && i < clang_getNumDiagnostics(view->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(view->unit, i);
        CXFile file = NULL;
        unsigned line = 0, offset = 0;
        clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, NULL,
                                   &offset);
        const Header *header = g_hash_table_lookup(view->headers, file);
        const char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && header &&
            !header->platform && is_of_concern(view, (Place){header, offset}) &&
            !is_harmless(view, clang_getDiagnosticLocation(diagnostic), message))
            found = pool_printf("%s:%u: %.200s", base_name(header->path), line, message);
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

struct TargetScan {
    const Model *host;
    Parse *parses[READING_COUNT]; /* NULL for a reading that is not needed */
    const Model *in_c[TARGET_COUNT];
    bool natively[TARGET_COUNT]; /* with the real headers of Windows */
    int started, done;
};

/* Without comments and white space, or "" past the end. */
static const char *text_of_span(const Header *header, guint index) {
    if (index >= header->pieces->len)
        return "";
    TextSpan span = g_array_index(header->pieces, TextSpan, index);
    GPtrArray *tokens = tokenize(header->text + span.start, span.end - span.start, false);
    return replace_all(tokens_text(tokens), " ", "");
}

/* Nearly every header asks, but only to open and close an extern "C" block. */
static bool asks_for_language(const Header *header, guint index) {
    TextSpan span = g_array_index(header->pieces, TextSpan, index);
    const char *names[] = {"__cplusplus", "__STDC_VERSION__"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strstr_len(header->text + span.start, span.end - span.start, names[i]) &&
            strstr(text_of_span(header, index), names[i]))
            return !is_one_of(text_of_span(header, index + 1), "extern\"C\"{ }") ||
                   !same(text_of_span(header, index + 2), "#endif");
    return false;
}

static bool tells_languages_apart(const Model *in_c) {
    EACH(Header, header, in_c->headers) {
        if (!header->pieces || !of_described_library(header->library ? header : header->parent))
            continue;
        for (guint i = 0; i < header->pieces->len; i++)
            if (asks_for_language(header, i))
                return true;
    }
    return false;
}

/* The reading as C of the same target is done by then, as it is further back than MOST_AT_ONCE. */
static void start_next(TargetScan *self) {
    if (self->started == READING_COUNT)
        return;
    int index = self->started++, target = index % TARGET_COUNT;
    bool as_cxx = index >= TARGET_COUNT;
    if (self->host->request->for_windows && !targets[target].triple)
        return;
    self->natively[target] |= self->host->request->for_windows;
    if (!as_cxx || (self->in_c[target] && tells_languages_apart(self->in_c[target])))
        self->parses[index] =
            start_target(self->host, &targets[target], as_cxx, self->natively[target]);
}

TargetScan *target_scan_start(const Model *host) {
    TargetScan *self = POOL_NEW(TargetScan);
    *self = (TargetScan){host, .in_c = {host}, .started = 1, .done = 1};
    for (int i = 0; i < MOST_AT_ONCE; i++)
        start_next(self);
    return self;
}

static TargetReading read_target(const TargetScan *self, int index) {
    Parse *parse = self->parses[index];
    parse_wait(parse);
    if (!parse->unit)
        return (TargetReading){.error = "libclang cannot parse for it"};
    Model *model = model_new(pool_array());
    model->libraries = self->host->libraries;
    model->request = self->host->request;
    View *view = view_new(model, parse, false, NULL);
    view->target = &targets[index % TARGET_COUNT];
    view->in_c = index >= TARGET_COUNT ? self->in_c[index - TARGET_COUNT] : NULL;
    view->only_in_cxx = pool_names();
    view_read(view);
    const char *error = first_error(view);
    error = error ? error : view->obstacle;
    parse_dispose(parse);
    return (TargetReading){error ? NULL : model, view->in_c, error, view->only_in_cxx};
}

TargetReading target_scan_next(TargetScan *self) {
    int index = self->done++;
    TargetReading reading = self->parses[index] ? read_target(self, index) : (TargetReading){0};
    if (ON_WINDOWS && reading.error && index < TARGET_COUNT && targets[index].triple &&
        !self->natively[index] && header_in(system_include_folders(), "stdlib.h")) {
        self->natively[index] = true;
        self->parses[index] = start_target(self->host, &targets[index], false, true);
        reading = read_target(self, index);
    }
    if (index < TARGET_COUNT)
        self->in_c[index] = reading.model;
    start_next(self);
    return reading;
}
