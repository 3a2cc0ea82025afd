#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>

void output_add(GPtrArray *outputs, const char *path, const char *contents, size_t size) {
    const char *absolute = pool_take(g_canonicalize_filename(path, NULL));
    EACH(Output, other, outputs)
        if (same(pool_take(g_canonicalize_filename(other->path, NULL)), absolute))
            fail("%s would be written twice. Give each output its own name.", path);
    Output *output = POOL_NEW(Output);
    *output = (Output){path, contents, size};
    g_ptr_array_add(outputs, output);
}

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

void output_add_depfile(GPtrArray *outputs, const char *path, GPtrArray *inputs) {
    GString *text = pool_string();
    EACH(Output, output, outputs) {
        g_string_append(text, output_index ? " " : "");
        append_make_path(text, output->path);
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
    output_add(outputs, path, text->str, text->len);
}

bool output_is_current(const Output *output) {
    g_autofree char *old = NULL;
    size_t size = 0;
    return g_file_test(output->path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(output->path, &old, &size, NULL) && size == output->size &&
           memcmp(old, output->contents, size) == 0;
}

static const char *follow_links(const char *path) {
    enum { MOST_LINKS = 40 };
    for (int links = 0; g_file_test(path, G_FILE_TEST_IS_SYMLINK); links++) {
        char *target = pool_take(g_file_read_link(path, NULL));
        if (!target || links == MOST_LINKS)
            fail("cannot write %s: its symbolic links lead nowhere. Remove it.", path);
        path = g_path_is_absolute(target)
                   ? target
                   : pool_take(g_build_filename(folder_of(path), target, NULL));
    }
    return path;
}

/* Writes the contents beside `target`. Returns 0, or the errno of what failed. */
static int stage(const Output *output, const char *target, GPtrArray *staged) {
    if (g_mkdir_with_parents(folder_of(target), 0777) != 0)
        return errno;
    GStatBuf old;
    bool exists = g_stat(target, &old) == 0;
    if (exists && !g_file_test(target, G_FILE_TEST_IS_REGULAR))
        return g_file_test(target, G_FILE_TEST_IS_DIR) ? EISDIR : EEXIST;
    char *temporary = pool_printf("%s.XXXXXX", target);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY, 0666);
    if (descriptor < 0)
        return errno;
    g_close(descriptor, NULL);
    g_ptr_array_add(staged, temporary);
    FILE *file = g_fopen(temporary, "wb");
    if (!file)
        return errno;
    int problem = fwrite(output->contents, 1, output->size, file) == output->size ? 0 : errno;
    if (fclose(file) != 0 && !problem)
        problem = errno;
    if (exists)
        g_chmod(temporary, (int)(old.st_mode & 0777));
    return problem;
}

static G_NORETURN void abandon(GPtrArray *staged, const char *path, int problem) {
    EACH(const char, temporary, staged)
        g_remove(temporary);
    fail("cannot write %s: %s. Choose a place that can be written to.", path, g_strerror(problem));
}

unsigned output_write(GPtrArray *outputs) {
    GPtrArray *changed = pool_array(), *targets = pool_array(), *staged = pool_array();
    EACH(Output, output, outputs) {
        if (output_is_current(output))
            continue;
        g_ptr_array_add(changed, output);
        g_ptr_array_add(targets, (char *)follow_links(output->path));
    }
    EACH(Output, output, changed) {
        int problem = stage(output, targets->pdata[output_index], staged);
        if (problem)
            abandon(staged, output->path, problem);
    }
    EACH(const char, target, targets)
        if (g_rename(staged->pdata[target_index], target) != 0)
            abandon(staged, target, errno);
    return changed->len;
}
