#include "emit/sections.h"

#include "base/template.h"

/* A definition begins in the first column. Each pattern's group is the name that it defines. */
#define NAME "\\b(cuda_dyn_\\w+)"
#define IN_LINE "[^;{}\\n]*?"
#define FUNCTION "^(?:\\w" IN_LINE "\\n)?(?=\\w)" IN_LINE NAME "\\([^;{}]*\\) \\{$"
#define CONSTANT_TABLE "^(?=\\w)" IN_LINE "\\bconst\\b" IN_LINE NAME "(?:\\[\\])? = \\{"
#define STATE "^\\w" IN_LINE "\\b(cuda_dyn_state_\\w+) = \\{"

static const char *mark(const char *text, const char *pattern, const char *section) {
    g_autoptr(GRegex) definition =
        g_regex_new(prefixed(pattern), G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    const char *marked = pool_printf(prefixed("CUDA_DYN_SECTION(\"%s.\\1\")\n\\0"), section);
    return pool_take(g_regex_replace(definition, text, -1, 0, marked, 0, NULL));
}

const char *with_own_sections(const char *text) {
    return mark(mark(mark(text, FUNCTION, ".text"), CONSTANT_TABLE, ".data.rel.ro"), STATE,
                ".data");
}
