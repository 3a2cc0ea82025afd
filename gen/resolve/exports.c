#include "resolve/exports.h"

static void add_folders(GPtrArray *folders, const char *list, const char *separators) {
    GPtrArray *items = array_split(list ? list : "", separators);
    EACH(char, item, items)
        if (*item)
            g_ptr_array_add(folders, item);
}

static GPtrArray *system_folders(void) {
    static GPtrArray *all;
    if (all)
        return all;
    all = pool_array();
    add_folders(all, g_getenv("LD_LIBRARY_PATH"), ":");
    add_folders(all, "/usr/local/lib64:/usr/local/lib", ":");
    g_ptr_array_extend(all, glob_under("/usr/lib", "*-linux-gnu"), NULL, NULL);
    g_ptr_array_extend(all, glob_under("/lib", "*-linux-gnu"), NULL, NULL);
    add_folders(all, "/usr/lib64:/lib64:/usr/lib:/lib", ":");
    GPtrArray *lists = glob_under("/etc/ld.so.conf.d", "*.conf");
    EACH(const char, list, lists) {
        g_autofree char *text = NULL;
        g_file_get_contents(list, &text, NULL, NULL);
        add_folders(all, text, "\n"); /* a comment is a folder that does not exist */
    }
    return all;
}

const char *find_library(const char *pattern, GPtrArray *folders) {
    GPtrArray *all = pool_array();
    add_folders(all, g_getenv("LIBRARY_PATH"), ":");
    g_ptr_array_extend(all, folders, NULL, NULL);
    g_ptr_array_extend(all, system_folders(), NULL, NULL);
    EACH(const char, folder, all) {
        GPtrArray *paths = glob_under(folder, pattern);
        EACH(const char, path, paths)
            if (binary_open(path) && binary_open(path)->is_elf)
                return path;
    }
    return NULL;
}

GHashTable *exports_of(const char *path) {
    GPtrArray *symbols = binary_symbols(binary_open(path));
    GHashTable *exports = pool_names();
    EACH(Symbol, symbol, symbols) {
        char *version = (char *)symbol->version;
        if (symbol->is_defined && version)
            g_hash_table_insert(exports, pool_printf("%s@%s", symbol->name, version), version);
        if (symbol->is_defined && !symbol->is_older)
            g_hash_table_insert(exports, (char *)symbol->name, version ? version : "");
    }
    return symbols->len > 0 ? exports : NULL;
}

static Binary *fitting(const char *path, const Binary *user) {
    Binary *file = binary_open(path);
    return file && file->machine == user->machine ? file : NULL;
}

static Binary *find_in(GPtrArray *folders, const char *name, const Binary *user) {
    EACH(const char, folder, folders)
        if (fitting(join_path(folder, name), user))
            return binary_open(join_path(folder, name));
    return NULL;
}

static void add_run_path(GPtrArray *folders, const char *list, const Binary *owner) {
    const char *origin = list ? folder_of(resolve_path(owner->file.path)) : NULL;
    if (list)
        add_folders(folders, replace_all(replace_all(list, "${ORIGIN}", origin), "$ORIGIN", origin),
                    ":");
}

static Binary *find_needed(const char *name, const Need *by, GPtrArray *at_hand) {
    const Binary *user = by->file;
    if (strchr(name, '/'))
        return fitting(name, user);
    GPtrArray *folders = pool_array();
    add_run_path(folders, user->runpath, user);
    for (const Need *owner = by; owner && !user->runpath; owner = owner->by)
        add_run_path(folders, owner->file->rpath, owner->file);
    Binary *found = find_in(folders, name, user);
    EACH(Binary, file, at_hand)
        if (!found && file->machine == user->machine &&
            (user->is_elf ? same(file->soname, name) : !g_ascii_strcasecmp(file->soname, name)))
            found = file;
    if (!found)
        found = fitting(join_path(folder_of(user->file.path), name), user);
    return found
               ? found
               : find_in(user->is_elf ? system_folders() : folders_of_variable("PATH"), name, user);
}

static void add_need(GPtrArray *needs, Need need) {
    Need *added = POOL_NEW(Need);
    *added = need;
    g_ptr_array_add(needs, added);
}

GPtrArray *needs_of(Binary *root, GPtrArray *at_hand) {
    GPtrArray *needs = pool_array();
    GHashTable *seen = pool_names();
    add_need(needs, (Need){root->file.path, root, NULL});
    EACH(Need, need, needs)
        if (need->file)
            EACH(char, name, need->file->needed)
                if (g_hash_table_add(seen, name))
                    add_need(needs, (Need){name, find_needed(name, need, at_hand), need});
    return needs;
}

const char *chain_to(const Need *need) {
    const char *chain = need->name;
    while ((need = need->by))
        chain = pool_printf("%s -> %s", need->name, chain);
    return chain;
}

GPtrArray *dependencies_of(const char *path) {
    GPtrArray *paths = pool_array(), *needs = needs_of(binary_open(path), pool_array());
    EACH(Need, need, needs)
        if (need->by && need->file)
            g_ptr_array_add(paths, (char *)need->file->file.path);
    return paths;
}
