#include "base/depfile.h"

#include <glib/gstdio.h>

/* The three programs want these spelled differently, or one has no way to spell them. */
#define DISPUTED ";|#$:=%*?[&'\"<>^`\t\r\n"

/* A symbolic link to `input` that all three programs can name, or else `input` itself. */
static const char *plain_path_to(const char *input, const char *depfile) {
    const char *folder = pool_printf("%s/.cuda-dyn", folder_of(depfile));
    if (ON_WINDOWS || !strpbrk(input, DISPUTED) || strpbrk(folder, DISPUTED))
        return input;
    const char *target = absolute_path(input);
    const char *link = pool_printf(
        "%s/%s", folder, pool_take(g_compute_checksum_for_string(G_CHECKSUM_SHA1, target, -1)));
    g_mkdir_with_parents(folder, 0777);
    if (make_symbolic_link(target, link) || g_file_test(link, G_FILE_TEST_IS_SYMLINK))
        return link;
    return input;
}

/* In make's spelling, which differs on the two sides of the colon. */
static void append_path(GString *text, const char *path, bool is_target) {
    if (strpbrk(path, "\n\r\t"))
        fail("a depfile cannot name %s, which holds a line break or a tab. Rename it.", path);
    path = with_slashes(path);
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        bool drive = at == path + 1 && ON_WINDOWS;
        if (strchr(is_target ? " #%" : " #|", *at) || (*at == ':' && !drive))
            append(text, pool_take(g_strnfill(backslashes + 1, '\\')), NULL);
        else if (*at == ';') /* make looks for it twice */
            append(text, pool_take(g_strnfill(3 * backslashes + 3, '\\')), NULL);
        else if (*at == '$')
            g_string_append_c(text, '$');
        if (*at == '=') /* no backslash keeps it from making an assignment */
            g_string_append(text, "$(if ,,=)");
        else
            g_string_append_c(text, *at);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
}

const char *depfile_text(const char *depfile, GPtrArray *targets, GPtrArray *inputs) {
    GString *rule = pool_string(), *empty_rules = pool_string();
    EACH(const char, target, targets) {
        append_path(rule, target, true);
        g_string_append(rule, target_index + 1 < targets->len ? " " : ":");
    }
    EACH(const char, input, inputs) {
        const char *path = plain_path_to(input, depfile);
        append_path(g_string_append(rule, " \\\n  "), path, false);
        /* An empty rule for each input keeps make going after that input is removed. */
        append_path(g_string_append(empty_rules, "\n"), path, true);
        g_string_append(empty_rules, ":\n");
    }
    return pool_printf("%s\n%s", rule->str, empty_rules->str);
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
