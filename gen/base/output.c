#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "base/depfile.h"

#define RECEIPT "cuda-dyn wrote the file of this name with the SHA-1 "

static const char depfile_layout[] = "known by is_depfile()"; /* stands in for a banner */

void output_add(GPtrArray *outputs, const char *path, const char *contents, size_t size,
                const char *banner) {
    Output *output = POOL_NEW(Output);
    *output = (Output){path, contents, size, banner};
    g_ptr_array_add(outputs, output);
}

static bool file_holds(const char *path, const char *contents, size_t size) {
    g_autofree char *old = NULL;
    size_t old_size = 0;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &old, &old_size, NULL) && old_size == size &&
           memcmp(old, contents, size) == 0;
}

/* Git may check a committed source file out with CRLF. */
static bool file_holds_with_crlf(const char *path, const char *text) {
    g_autofree char *old = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &old, NULL, NULL) && strchr(old, '\r') &&
           same(replace_all(old, "\r\n", "\n"), text);
}

bool output_is_current(const Output *output) {
    bool is_source = output->banner && g_str_has_prefix(output->banner, "/*");
    return file_holds(output->path, output->contents, output->size) ||
           (is_source && file_holds_with_crlf(output->path, output->contents));
}

static const char *receipt_path(const char *path) {
    return pool_printf("%s/.cuda-dyn/%s", folder_of(path), base_name(path));
}

static char *receipt_for(const char *contents, size_t size) {
    char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)contents, size);
    return pool_printf(RECEIPT "%s\n", pool_take(digest));
}

static bool begins_with(const char *text, const char *banner) {
    return g_str_has_prefix(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text, banner);
}

bool output_has_banner(const char *path, const char *banner) {
    g_autofree char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &text, NULL, NULL) && begins_with(text, banner);
}

static bool is_ours(const char *path, const char *banner) {
    g_autofree char *old = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &old, &size, NULL))
        return false;
    if (size == 0) /* as from mktemp or touch; there is nothing to lose */
        return true;
    if (banner == depfile_layout)
        return is_depfile(old);
    if (banner)
        return begins_with(old, banner);
    const char *receipt = receipt_for(old, size);
    return file_holds(receipt_path(path), receipt, strlen(receipt));
}

void output_check_place(const char *path, const char *banner) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !is_ours(path, banner))
        fail("%s was not written by this command, and would be lost. Write somewhere else, or "
             "remove it.",
             path);
}

static G_NORETURN void cannot_write(const char *path, int problem) {
    if (problem == EBUSY)
        fail("cannot replace %s while another program has it open. Close that program.", path);
    fail("cannot write %s: %s. Choose a place that can be written to.", path, g_strerror(problem));
}

/* Follows links, and makes folders before it looks: new/../main.c is nothing until new exists. */
static const char *make_way(const char *path) {
    enum { MOST_LINKS = 40 };
    for (int links = 0;; links++) {
        if (g_mkdir_with_parents(folder_of(path), 0777) != 0)
            cannot_write(path, errno);
        if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return path;
        char *target = pool_take(g_file_read_link(path, NULL));
        if (!target || links == MOST_LINKS)
            fail("cannot write %s: its symbolic links lead nowhere. Remove it.", path);
        path = g_path_is_absolute(target) ? target : join_path(folder_of(path), target);
    }
}

static int stage(const Output *output, GPtrArray *staged) {
    const char *target = output->path;
    GStatBuf old;
    bool exists = g_stat(target, &old) == 0;
    if (exists && !g_file_test(target, G_FILE_TEST_IS_REGULAR))
        return g_file_test(target, G_FILE_TEST_IS_DIR) ? EISDIR : EEXIST;
    int problem = obstacle_to_replacing(target);
    if (problem)
        return problem;
    char *temporary = pool_printf("%s.XXXXXX", target);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY, 0666);
    if (descriptor < 0)
        return errno;
    g_close(descriptor, NULL);
    g_ptr_array_add(staged, temporary);
    FILE *file = g_fopen(temporary, "wb");
    if (!file)
        return errno;
    problem = fwrite(output->contents, 1, output->size, file) == output->size ? 0 : errno;
    if (fclose(file) != 0 && !problem)
        problem = errno;
    if (exists)
        g_chmod(temporary, (int)(old.st_mode & 0777));
    return problem;
}

static G_NORETURN void abandon(GPtrArray *staged, const char *path, int problem) {
    EACH(const char, temporary, staged)
        g_remove(temporary);
    cannot_write(path, problem);
}

/* Text that is equal for all paths of a file, which need not exist yet. */
static char *place_of(const char *path) {
    char *place = pool_printf("%s/%s", file_identity(folder_of(path)), base_name(path));
    return ON_WINDOWS ? pool_take(g_utf8_casefold(place, -1)) : place;
}

/* The outputs that have to be written, each with the path that its links lead to. */
static GPtrArray *plan(GPtrArray *outputs, GPtrArray *inputs) {
    GPtrArray *changed = pool_array();
    GHashTable *read = pool_names(), *places = pool_names();
    EACH(char, input, inputs) {
        const char *identity = file_identity(input);
        if (identity)
            g_hash_table_insert(read, (char *)identity, input);
    }
    EACH(Output, output, outputs) {
        const char *target = make_way(output->path), *identity = file_identity(target);
        const char *input = identity ? g_hash_table_lookup(read, identity) : NULL;
        if (input)
            fail("%s would replace the input %s. Write somewhere else.", output->path, input);
        if (!g_hash_table_add(places, place_of(target)))
            fail("%s would be written twice. Give each output its own name.", output->path);
        if (output_is_current(output))
            continue;
        output_check_place(output->path, output->banner);
        output_add(changed, target, output->contents, output->size, output->banner);
    }
    return changed;
}

void output_write(GPtrArray *outputs, GPtrArray *inputs, const char *depfile) {
    GPtrArray *all = pool_array(), *targets = pool_array(), *staged = pool_array();
    EACH(Output, output, outputs) {
        g_ptr_array_add(all, output);
        g_ptr_array_add(targets, (char *)output->path);
        const char *receipt = output->banner ? NULL : receipt_for(output->contents, output->size);
        if (receipt)
            output_add(all, receipt_path(output->path), receipt, strlen(receipt), RECEIPT);
    }
    const char *rule = depfile ? depfile_text(depfile, targets, inputs) : NULL;
    if (rule)
        output_add(all, depfile, rule, strlen(rule), depfile_layout);
    GPtrArray *changed = plan(all, inputs);
    signals_hold(true);
    EACH(Output, output, changed) {
        int problem = stage(output, staged);
        if (problem)
            abandon(staged, output->path, problem);
    }
    EACH(Output, output, changed)
        if (g_rename(staged->pdata[output_index], output->path) != 0)
            abandon(staged, output->path, errno);
    signals_hold(false);
}

GPtrArray *output_leftovers(GPtrArray *outputs, const char *folder, const char *pattern) {
    GPtrArray *receipts = glob_under(pool_printf("%s/.cuda-dyn", folder), pattern),
              *leftovers = pool_array(), *names = pool_array();
    EACH(Output, output, outputs)
        g_ptr_array_add(names, (char *)base_name(output->path));
    EACH(const char, receipt, receipts) {
        char *path = join_path(folder, base_name(receipt));
        if (!array_has(names, base_name(receipt)) && is_ours(path, NULL))
            g_ptr_array_add(leftovers, path);
    }
    return leftovers;
}

void output_remove(const char *leftover) {
    if (g_remove(leftover) != 0)
        cannot_write(leftover, errno);
    g_remove(receipt_path(leftover));
}
