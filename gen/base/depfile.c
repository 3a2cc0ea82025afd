#include "base/depfile.h"

static void append_make_path(GString *text, const char *path) {
    if (strpbrk(path, "\n\r\t"))
        fail("a depfile cannot name %s, which holds a line break or a tab. Rename it.", path);
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        bool drive = at == path + 1 && G_DIR_SEPARATOR == '\\';
        if (*at == ' ' || *at == '#' || (*at == ':' && !drive))
            for (size_t i = 0; i <= backslashes; i++)
                g_string_append_c(text, '\\');
        else if (*at == '$')
            g_string_append_c(text, '$');
        g_string_append_c(text, *at);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
}

const char *depfile_text(GPtrArray *targets, GPtrArray *inputs) {
    GString *text = pool_string();
    EACH(const char, target, targets) {
        g_string_append(text, target_index ? " " : "");
        append_make_path(text, target);
    }
    g_string_append_c(text, ':');
    EACH(const char, input, inputs) {
        g_string_append(text, " \\\n  ");
        append_make_path(text, input);
    }
    g_string_append_c(text, '\n');
    /* An empty rule for each input keeps make going after that input is removed. */
    EACH(const char, input, inputs) {
        g_string_append_c(text, '\n');
        append_make_path(text, input);
        g_string_append(text, ":\n");
    }
    return text->str;
}

/* A line of targets, a line for each input, and then two lines for each input's empty rule. */
bool is_depfile(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint count = g_strv_length(lines), inputs = count / 3;
    bool fits = inputs > 0 && count % 3 == 2 && g_str_has_suffix(lines[0], ": \\");
    for (guint i = 1; fits && i <= inputs; i++)
        fits = g_str_has_prefix(lines[i], "  ") && !*lines[inputs + 2 * i - 1] &&
               g_str_has_suffix(lines[inputs + 2 * i], ":");
    return fits;
}
