#include "base/messages.h"

#include <stdio.h>
#include <stdlib.h>

static void (*last_step)(void);
static const char *lead_in = "";

void messages_concern(const char *topic) {
    lead_in = topic ? pool_printf("for %s: ", topic) : "";
}

static void say(const char *where, const char *kind, const char *format, va_list arguments) {
    /* A stage may run twice, as when its output is checked first. */
    static GHashTable *said;
    if (!said)
        said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *text = g_strdup_vprintf(format, arguments);
    fflush(stdout);
    if (g_hash_table_add(said, g_strconcat(kind, lead_in, text, NULL)))
        fprintf(stderr, "%s: %s: %s%s\n", where, kind, lead_in, text);
    g_free(text);
}

void before_failing(void (*step)(void)) {
    last_step = step;
}

/* _Exit, since libclang may be at work on another thread. */
static G_NORETURN void give_up(void) {
    if (last_step)
        last_step();
    _Exit(EXIT_FAILURE);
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

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("cuda-dyn", "note", format, arguments);
    va_end(arguments);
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
