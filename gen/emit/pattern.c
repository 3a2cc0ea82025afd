#include "emit/pattern.h"

#include "base/template.h"
#include "resolve/linkage.h"

#define SYMBOL_BLANK "blank_for_the_symbol_of_a_function_which_may_be_as_long_as_this_1"
#define LIBRARY_BLANK "blank_for_the_name_of_a_library_2"

/* A version's two bytes, which come out as 0xa5 0x5a. */
enum { SINCE_BLANK = 165900 };
typedef struct {
    guint8 major, minor;
} Version;

static Version version_of(int since) {
    return (Version){(guint8)(since / 1000), (guint8)(since % 1000 / 10)};
}

/* Where in the pattern each blank stands. */
typedef struct {
    GPtrArray *symbol, *library, *since;
} Blanks;

MemberSource emit_pattern(void) {
    return (MemberSource){prefixed("cuda_dyn_pattern"),
                          template_fill("templates/members.c.in#pattern", "symbol", SYMBOL_BLANK,
                                        "library", LIBRARY_BLANK, "since", decimal(SINCE_BLANK),
                                        NULL)};
}

static GPtrArray *offsets_of(const Object *pattern, const void *blank, size_t size) {
    GPtrArray *offsets = pool_array();
    for (size_t at = 0; at + size <= pattern->size; at++)
        if (memcmp(pattern->bytes + at, blank, size) == 0)
            g_ptr_array_add(offsets, GSIZE_TO_POINTER(at));
    return offsets;
}

static Blanks blanks_of(const Object *pattern) {
    Version since = version_of(SINCE_BLANK);
    return (Blanks){offsets_of(pattern, SYMBOL_BLANK, strlen(SYMBOL_BLANK)),
                    offsets_of(pattern, LIBRARY_BLANK, strlen(LIBRARY_BLANK)),
                    offsets_of(pattern, &since, sizeof since)};
}

/* The version's blank could be found twice by chance. Every stub is then compiled, which is only
 * slower and bigger. */
bool pattern_is_usable(const Object *pattern) {
    Blanks blanks = blanks_of(pattern);
    return blanks.symbol->len > 0 && blanks.library->len > 0 && blanks.since->len == 1;
}

bool pattern_fits(const Decl *function) {
    return returns_status(function) && !returns_wide(function) && !function->stored_type &&
           !describer_of(function) && !function->type->variadic && !function->unprototyped &&
           function->since <= G_MAXUINT16 && strlen(function->symbol) <= strlen(SYMBOL_BLANK) &&
           !strchr(function->symbol, '@') && !has_version_from_header(function) &&
           strlen(library_of(function)->about->name) <= strlen(LIBRARY_BLANK);
}

static void fill(char *bytes, GPtrArray *offsets, size_t room, const void *value, size_t size) {
    EACH(void, offset, offsets)
        memcpy(memset(bytes + GPOINTER_TO_SIZE(offset), 0, room), value, size);
}

static Object *copy_for(const Object *pattern, const Blanks *blanks, const Decl *function) {
    const char *symbol = function->symbol, *library = library_of(function)->about->name;
    Version since = version_of(function->since);
    char *bytes = memcpy(pool_alloc(pattern->size), pattern->bytes, pattern->size);
    fill(bytes, blanks->symbol, strlen(SYMBOL_BLANK), symbol, strlen(symbol));
    fill(bytes, blanks->library, strlen(LIBRARY_BLANK), library, strlen(library));
    fill(bytes, blanks->since, sizeof since, &since, sizeof since);
    Object *copy = POOL_NEW(Object);
    *copy = (Object){pool_printf("%s.o", symbol), bytes, pattern->size, pool_array()};
    EACH(const char, defined, pattern->symbols)
        if (strstr(defined, SYMBOL_BLANK))
            g_ptr_array_add(copy->symbols, replace_all(defined, SYMBOL_BLANK, symbol));
    return copy;
}

GPtrArray *pattern_copies(const Object *pattern, GPtrArray *functions) {
    Blanks blanks = blanks_of(pattern);
    GPtrArray *copies = pool_array();
    EACH(Decl, function, functions)
        g_ptr_array_add(copies, copy_for(pattern, &blanks, function));
    return copies;
}
