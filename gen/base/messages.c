#include "base/messages.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"

enum { MOST_NAMES = 6, MOST_ALIKE = 12 };

/* The notes that share a format. */
typedef struct {
    unsigned count;
    const char *first_held;
} Alike;

static void (*last_step)(void);
static const char *lead_in = "";
static bool verbose;
static GPtrArray *floods; /* Alike, with more than MOST_ALIKE */

void messages_set_verbose(bool on) {
    verbose = on;
}

bool messages_are_verbose(void) {
    return verbose;
}

void messages_concern(const char *topic) {
    lead_in = topic ? pool_printf("for %s: ", topic) : "";
}

static void say(const char *where, const char *kind, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    fflush(stdout);
    fprintf(stderr, "%s: %s: %s%s\n", where, kind, lead_in, text);
}

void before_failing(void (*step)(void)) {
    last_step = step;
}

static G_NORETURN void give_up(void) {
    if (last_step)
        last_step();
    system_exit(EXIT_FAILURE);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("cuda-dyn", "error", format, arguments);
    va_end(arguments);
    give_up();
}

void fail_at(const char *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(where, "error", format, arguments);
    va_end(arguments);
    give_up();
}

static void print_note(const char *text) {
    fflush(stdout);
    fprintf(stderr, "cuda-dyn: note: %s\n", text);
}

void notice(const char *format, ...) {
    static GHashTable *said, *by_format;
    if (!said) {
        said = pool_names();
        by_format = pool_names();
        floods = pool_array();
    }
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_printf("%s%s", lead_in, pool_take(g_strdup_vprintf(format, arguments)));
    va_end(arguments);
    /* A stage may run twice, as when its output is checked first. */
    if (!g_hash_table_add(said, text))
        return;
    Alike *alike = g_hash_table_lookup(by_format, format);
    if (!alike)
        g_hash_table_insert(by_format, (char *)format, alike = POOL_NEW(Alike));
    if (++alike->count <= MOST_ALIKE || verbose) {
        print_note(text);
    } else if (!alike->first_held) {
        alike->first_held = text;
        g_ptr_array_add(floods, alike);
    }
}

void messages_finish(void) {
    if (!floods)
        return;
    EACH(const Alike, alike, floods) {
        unsigned more = alike->count - MOST_ALIKE - 1;
        print_note(more ? pool_printf("%s (and %u more like it, which --verbose shows)",
                                      alike->first_held, more)
                        : alike->first_held);
    }
}

const char *name_list(GPtrArray *names) {
    /* To hide one or two names would save nothing. */
    unsigned shown = verbose || names->len <= MOST_NAMES + 2 ? names->len : MOST_NAMES;
    GString *list = pool_string();
    for (unsigned i = 0; i < shown; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
    if (shown < names->len)
        g_string_append_printf(list, " and %u more (--verbose lists them)", names->len - shown);
    return list->str;
}

/* Edit distance, blind to case. Longer names are compared by their beginning. */
static unsigned distance(const char *a, const char *b) {
    enum { LONGEST = 128 };
    unsigned row[LONGEST + 1], length = MIN(strlen(b), LONGEST);
    for (unsigned j = 0; j <= length; j++)
        row[j] = j;
    for (unsigned i = 0; a[i] && i < LONGEST; i++) {
        unsigned diagonal = row[0]++;
        for (unsigned j = 1; j <= length; j++) {
            unsigned change = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(change, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *suggestion(const char *wrong, GPtrArray *names) {
    const char *best = NULL;
    unsigned least = G_MAXUINT;
    EACH(const char, name, names) {
        unsigned edits = distance(wrong, name);
        if (edits < least) {
            least = edits;
            best = name;
        }
    }
    return best ? pool_printf(" Did you mean '%s'?", best) : "";
}
