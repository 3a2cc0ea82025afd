#include "resolve/link_names.h"

static void add_match(GPtrArray *names, const char *pattern, const char *file) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (file && g_regex_match(regex, base_name(file), 0, &match))
        array_add_once(names, pool_take(g_match_info_fetch(match, 1)));
}

GPtrArray *link_names(const Description *about, System target) {
    GPtrArray *names = pool_array();
    add_match(names, "^lib([\\w.+-]+?)\\.so(\\.|$)",
              description_files(about, SYSTEM_LINUX, -1)->file);
    if (target == SYSTEM_WINDOWS)
        add_match(names, "^(?:lib)?([\\w.+-]+?)(64_.*|[-_]?[{*].*|-\\d+)?\\.(?i)dll$",
                  description_files(about, SYSTEM_WINDOWS, -1)->file);
    if (names->len == 0)
        g_ptr_array_add(names, (char *)about->name);
    return names;
}
