#include "kernels/intermediates.h"

#include "kernels/header_search.h"

static const char *text_of(const char *path) {
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? pool_take(text) : "";
}

/* The line markers name every header. nvcc's -MD would run the preprocessor once more. */
static void add_headers(Intermediates *self, const Preprocessed *view) {
    EACH(const char, file, view->files) {
        if (array_has(self->inputs, file))
            continue;
        g_ptr_array_add(self->inputs, (char *)file);
        if (!g_hash_table_contains(view->system_files, file) && header_search_is_obscure(file))
            self->has_obscure_input = true;
    }
}

/* Unlike glob_under(), with hidden names, which a source may have. */
static GPtrArray *names_in(const char *folder) {
    GPtrArray *names = pool_array();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, pool_copy(name, strlen(name)));
    sort_paths(names);
    return names;
}

static Target *target_at(const char *ptx_path) {
    const char *base = pool_copy(ptx_path, strlen(ptx_path) - strlen(".ptx")),
               *ptx = text_of(ptx_path);
    const char *line = strstr(ptx, "\n.target sm_"), *name = line ? strchr(line, ' ') + 1 : "sm_";
    Target *target = POOL_NEW(Target);
    *target =
        (Target){pool_copy(name, strcspn(name, ", \r\n")), ptx,
                 text_of(pool_printf("%s.cudafe1.stub.c", base)), pool_printf("%s.cpp1.ii", base)};
    return target;
}

static int highest_first(const void *first, const void *second) {
    const Target *a = *(Target *const *)first, *b = *(Target *const *)second;
    return (int)(g_ascii_strtoll(b->architecture + strlen("sm_"), NULL, 10) -
                 g_ascii_strtoll(a->architecture + strlen("sm_"), NULL, 10));
}

/* A text is over a megabyte, and most architectures have the same. `target` may be NULL. */
static void read_preprocessed(Intermediates *self, const char *path, const Target *target) {
    g_autofree char *text = NULL;
    Preprocessed *view =
        preprocessed_read(g_file_get_contents(path, &text, NULL, NULL) ? text : "");
    add_headers(self, view);
    EACH(const Preprocessed, known, self->views)
        if (same(known->digest, view->digest))
            return;
    if (!target)
        return;
    view->architecture = target->architecture;
    view->text = text ? pool_take(g_steal_pointer(&text)) : "";
    g_ptr_array_add(self->views, view);
}

Intermediates *intermediates_read(const char *folder, bool with_targets, GPtrArray *inputs) {
    Intermediates *self = POOL_NEW(Intermediates);
    *self = (Intermediates){pool_array(), pool_array(), inputs, false};
    GPtrArray *names = names_in(folder), *done = pool_array();
    EACH(const char, name, names)
        if (with_targets && g_str_has_suffix(name, ".ptx"))
            g_ptr_array_add(self->targets, target_at(pool_printf("%s/%s", folder, name)));
    g_ptr_array_sort(self->targets, highest_first);
    EACH(const Target, target, self->targets) {
        read_preprocessed(self, target->preprocessed_path, target);
        g_ptr_array_add(done, (char *)base_name(target->preprocessed_path));
    }
    EACH(const char, name, names)
        if (g_str_has_suffix(name, ".ii") && !array_has(done, name))
            read_preprocessed(self, pool_printf("%s/%s", folder, name), NULL);
    return self;
}
