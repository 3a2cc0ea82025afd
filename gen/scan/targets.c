/* Reads the headers as other targets would. None of their C libraries is at hand, so this
 * machine's serves for all. A prelude includes it while the compiler's macros are still the true
 * ones, and then changes those to the target's. Errors within the C library are passed over.
 *
 * A reading is left out where an earlier one shows that it could not differ. Each of the others is
 * parsed on a thread as soon as it is known to be needed. */
#include "scan/targets.h"

#include "base/template.h"
#include "model/macros.h"
#include "model/toolkit.h"
#include "scan/mentions.h"
#include "scan/view.h"

#define STAND_INS IN_MEMORY "target"

enum { MOST_AT_ONCE = 3 }; /* keeps two cores busy, and bounds the memory */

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

/* With the macro, std::size_t is ::size_t. */
static void stand_in_for_cxx_library(Parse *parse) {
    GPtrArray *names = array_split(C_LIBRARY_IN_CXX, " ");
    EACH(const char, name, names)
        stand_in(parse, name, pool_printf("#include <%s.h>\n#define std\n", name + 1));
}

static Parse *start_target(const Model *host, const Target *target, bool as_cxx) {
    Parse *parse = view_prepare_target(host->request, as_cxx);
    parse->options |= CXTranslationUnit_KeepGoing;
    stand_in(parse, "prelude.h", prelude_for(host, target));
    g_ptr_array_add(parse->arguments, "-isystem" STAND_INS);
    g_ptr_array_add(parse->arguments, "-include" STAND_INS "/prelude.h");
    if (*host->request->prelude)
        g_ptr_array_add(parse->arguments, "-include" PRELUDE_PATH);
    g_ptr_array_add(parse->arguments, "-ferror-limit=0");
    if (target->triple)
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

typedef struct {
    Model *host;
    TargetReading *readings;
    Parse *parses[READING_COUNT];
    Mentions *mentions[READING_COUNT];
    bool settled[READING_COUNT];
} Schedule;

static TargetReading read_target(const Schedule *self, int index) {
    Parse *parse = self->parses[index];
    parse_wait(parse);
    if (!parse->unit)
        return (TargetReading){NULL, "libclang cannot parse for it", index, NULL};
    Model *model = model_new(pool_array());
    model->libraries = self->host->libraries;
    model->request = self->host->request;
    View *view = view_new(model, parse, false, NULL);
    view->target = &targets[index % TARGET_COUNT];
    view->in_c = index >= TARGET_COUNT ? self->readings[index - TARGET_COUNT].model : NULL;
    view->only_in_cxx = pool_names();
    view_read(view);
    const char *error = first_error(view);
    error = error ? error : view->obstacle;
    parse_dispose(parse);
    return (TargetReading){error ? NULL : model, error, index, view->only_in_cxx};
}

/* NULL if that reading failed. */
static const Mentions *mentions_of(Schedule *self, int index) {
    index = self->readings[index].same_as;
    if (!self->mentions[index] && self->readings[index].model)
        self->mentions[index] = mentions_in(self->readings[index].model);
    return self->mentions[index];
}

static bool has_described_library(const Model *host) {
    EACH(Library, library, host->libraries)
        if (library->present && !library->about->built_in)
            return true;
    return false;
}

/* An earlier reading that would be the same, or `index`. */
static int find_equal(Schedule *self, int index) {
    const Target *target = &targets[index % TARGET_COUNT];
    int in_c = index - TARGET_COUNT;
    if (in_c >= 0 && !(has_described_library(self->host) && mentions_of(self, in_c) &&
                       mentions_of(self, in_c)->asks_for_language))
        return in_c;
    if (!target->follows || (in_c >= 0 && self->readings[in_c].same_as == in_c))
        return index;
    const Mentions *mentions = mentions_of(self, index - 1);
    return mentions && mentions_agree(mentions, target - 1, target) ? index - 1 : index;
}

/* The host's reading may show that one is needed before the reading that it follows is done. */
static bool is_surely_needed(Schedule *self, int index) {
    const Target *target = &targets[index % TARGET_COUNT];
    return index < TARGET_COUNT &&
           !(target->follows && mentions_agree(mentions_of(self, 0), target - 1, target));
}

static bool can_be_compared(const Schedule *self, int index) {
    return (!targets[index % TARGET_COUNT].follows || self->settled[index - 1]) &&
           (index < TARGET_COUNT || self->settled[index - TARGET_COUNT]);
}

static void start_what_is_needed(Schedule *self, GQueue *running) {
    for (int i = 0; i < READING_COUNT && running->length < MOST_AT_ONCE; i++) {
        if (self->settled[i] || self->parses[i])
            continue;
        bool needed = is_surely_needed(self, i);
        if (!needed && !can_be_compared(self, i))
            continue;
        int equal = needed ? i : find_equal(self, i);
        self->settled[i] = equal != i;
        if (self->settled[i]) {
            self->readings[i] = self->readings[equal];
            continue;
        }
        self->parses[i] = start_target(self->host, &targets[i % TARGET_COUNT], i >= TARGET_COUNT);
        g_queue_push_tail(running, GINT_TO_POINTER(i));
    }
}

void scan_targets(Model *host, TargetReading readings[READING_COUNT]) {
    Schedule self = {host, readings, .settled = {true}};
    GQueue running = G_QUEUE_INIT;
    readings[0] = (TargetReading){.model = host};
    for (start_what_is_needed(&self, &running); running.length > 0;
         start_what_is_needed(&self, &running)) {
        int index = GPOINTER_TO_INT(g_queue_pop_head(&running));
        readings[index] = read_target(&self, index);
        self.settled[index] = true;
    }
}
