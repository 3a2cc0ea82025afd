#include "base/record.h"

#include "base/output.h"

/* Each later line is a file's change_time(), a space and its escaped path. */
#define FIRST_WORDS "cuda-dyn's record of the recipe "

static const char *first_line(const char *recipe) {
    return pool_printf(FIRST_WORDS "%s\n",
                       pool_take(g_compute_checksum_for_string(G_CHECKSUM_SHA1, recipe, -1)));
}

bool record_is_current(const char *path, const char *recipe) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) ||
        !g_str_has_prefix(text, first_line(recipe)))
        return false;
    GPtrArray *lines = array_split(g_strchomp(strchr(text, '\n') + 1), "\n");
    EACH(char, line, lines) {
        gint64 recorded = g_ascii_strtoll(line, &line, 10);
        if (*line != ' ' || recorded != change_time(pool_take(g_strcompress(line + 1))))
            return false;
    }
    return lines->len > 0;
}

static void append_file(GString *text, gint64 changed, const char *path) {
    append(text, decimal(changed), " ", pool_take(g_strescape(path, NULL)), "\n", NULL);
}

void record_write(const char *path, const char *recipe, GPtrArray *inputs, GPtrArray *outputs,
                  gint64 started) {
    GString *text = g_string_append(pool_string(), first_line(recipe));
    gint64 now = g_get_real_time();
    EACH(const char, input, inputs) {
        gint64 changed = change_time(input);
        append_file(text, changed >= started && changed <= now ? 0 : changed, input);
    }
    EACH(const char, output, outputs)
        append_file(text, change_time(output), output);
    GPtrArray *files = pool_array();
    output_add(files, path, text->str, text->len, FIRST_WORDS);
    output_write(files, inputs, NULL);
}
