#include "switch/settings.h"

#include "commands/commands.h"
#include "model/description.h"
#include "model/toolkit.h"
#include "switch/process.h"

#define VARIABLE "CUDA_DYN_LINK_OPTIONS"

static void add_option(GPtrArray *options, const GOptionEntry *entry, const char *value) {
    bool is_path = same(entry->arg_description, "DIR") || same(entry->arg_description, "FILE");
    g_ptr_array_add(options,
                    pool_printf("--%s=%s", entry->long_name, is_path ? normal_path(value) : value));
}

static GPtrArray *options_in(const GOptionEntry *entry) {
    GPtrArray *options = pool_array();
    for (; entry->long_name; entry++) {
        GPtrArray *values =
            entry->arg == G_OPTION_ARG_FILENAME         ? array_of_one(*(char **)entry->arg_data)
            : entry->arg == G_OPTION_ARG_FILENAME_ARRAY ? array_of(*(char ***)entry->arg_data)
                                                        : pool_array();
        EACH(const char, value, values)
            add_option(options, entry, value);
    }
    return options;
}

/* A mistake should show now, and not at the first link of a long build. */
static void check_names(GPtrArray *descriptions, const char *option, const char *list) {
    GPtrArray *known = array_of_one("all"), *names = array_split(list ? list : "all", ",");
    EACH(Description, about, descriptions) {
        array_add_once(known, description_api(about));
        array_add_once(known, about->name);
    }
    EACH(char, name, names)
        if (!array_has(known, pool_take(g_ascii_strdown(g_strstrip(name), -1))))
            fail("%s: '%s' is not a library.%s", option, name, suggestion(name, known));
}

GPtrArray *settings_of_run(char **arguments, GPtrArray *command) {
    const GOptionArg one = G_OPTION_ARG_FILENAME, many = G_OPTION_ARG_FILENAME_ARRAY;
    LinkSettings s = {0};
    char *other_toolkit = NULL, **defines = NULL;
    gboolean verbose = false;
    const GOptionEntry entries[] = {
        {"toolkit", 0, 0, one, &s.toolkit, "Read this toolkit's headers instead of searching",
         "DIR"},
        {"include", 'I', 0, many, &s.include_dirs, "Search DIR for headers", "DIR"},
        {"define", 'D', 0, many, &defines, "Define a macro while scanning", "NAME[=VALUE]"},
        {"libs", 0, 0, one, &s.libs, "Switch only these libraries", "a,b|all"},
        {"describe", 0, 0, many, &s.description_files,
         "Also switch the library that FILE describes", "FILE"},
        {"require", 0, 0, one, &s.required, "Report no device unless these are installed",
         "a,b|all"},
        {"also-toolkit", 0, 0, one, &other_toolkit,
         "Accept this toolkit's libraries where the ABI agrees", "DIR"},
        {"prefix", 0, 0, one, &s.prefix, "Name the loader NAME_dyn (default: cuda)", "NAME"},
        {"cflags", 0, 0, one, &s.cflags, "Compile the loader with these flags", "FLAGS"},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Name every output in the summary", NULL},
        {0}};
    bool lacks_dashes = arguments[1] && *arguments[1] != '-';
    if (lacks_dashes || command_parse(&run_command, arguments, entries, command)->len > 0 ||
        command->len == 0)
        fail("run needs '--' and then the build's command, as in: %s", run_command.example);
    loader_prefix(s.prefix);
    if (s.description_files || s.libs || s.required) {
        GPtrArray *descriptions = descriptions_load(array_of(s.description_files));
        check_names(descriptions, "--libs", s.libs);
        check_names(descriptions, "--require", s.required);
    }
    if (s.toolkit)
        toolkit_find(s.toolkit);
    if (other_toolkit)
        toolkit_find(other_toolkit);
    return options_in(entries);
}

void settings_publish(GPtrArray *options) {
    GString *line = g_string_append(pool_string(), "ld");
    EACH(const char, option, options)
        append(line, " ", pool_take(g_shell_quote(option)), NULL);
    g_setenv(VARIABLE, line->str, true);
    const char *others = g_getenv("COMPILER_PATH");
    g_setenv("COMPILER_PATH",
             others && *others ? pool_printf("%s:%s", own_tools(), others) : own_tools(), true);
    /* Clang takes a linker that is named by its path, unless these edits make it look for ours. The
     * stand-in still reads that path from Clang's command line. # keeps Clang quiet about them. */
    const char *edits = g_getenv("CCC_OVERRIDE_OPTIONS");
    g_setenv("CCC_OVERRIDE_OPTIONS",
             pool_printf("%s s/^(--ld-path|-fuse-ld)=.*ld\\.lld$/-fuse-ld=lld/ "
                         "s/^(--ld-path=|-fuse-ld=.*[[.slash.]]).*/-fuse-ld=named/",
                         edits ? edits : "#"),
             true);
}

/* The first word stands for the program. The file has a word on each line. */
static char **words_for(const char *stand_in) {
    g_autofree char *text = NULL;
    if (g_file_get_contents(join_path(folder_of(stand_in), "options"), &text, NULL, NULL))
        return g_strsplit(g_strchomp(pool_printf("ld\n%s", text)), "\n", -1);
    return g_getenv(VARIABLE) ? split_command_line(g_getenv(VARIABLE), NULL) : NULL;
}

/* Takes the options that `entries` has out of `words`. */
static void take(char ***words, const GOptionEntry *entries) {
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_set_ignore_unknown_options(context, true);
    GError *error = NULL;
    if (!g_option_context_parse_strv(context, words, &error))
        fail("%s. Check CUDA_DYN_OPTIONS.", error->message);
}

LinkSettings *settings_read(const char *stand_in) {
    char **words = words_for(stand_in);
    if (!words)
        return NULL;
    for (char **word = words; *word; word++) /* GLib would read -IDIR as four options */
        if ((g_str_has_prefix(*word, "-I") || g_str_has_prefix(*word, "-D")) && (*word)[2])
            *word = g_strconcat((*word)[1] == 'I' ? "--include=" : "--define=", *word + 2, NULL);
    const GOptionArg one = G_OPTION_ARG_FILENAME, many = G_OPTION_ARG_FILENAME_ARRAY;
    LinkSettings *s = POOL_NEW(LinkSettings);
    const GOptionEntry own[] = {{"archives", 0, 0, one, &s->archives, NULL, NULL},
                                {"only-these", 0, 0, G_OPTION_ARG_NONE, &s->only_these, NULL, NULL},
                                {"files", 0, 0, one, &s->files, NULL, NULL},
                                {"toolkit", 0, 0, one, &s->toolkit, NULL, NULL},
                                {"cflags", 0, 0, one, &s->cflags, NULL, NULL},
                                {0}};
    const GOptionEntry shared[] = {{"include", 'I', 0, many, &s->include_dirs, NULL, NULL},
                                   {"libs", 0, 0, one, &s->libs, NULL, NULL},
                                   {"describe", 0, 0, many, &s->description_files, NULL, NULL},
                                   {"require", 0, 0, one, &s->required, NULL, NULL},
                                   {0}};
    take(&words, own);
    s->passed_on = array_of(g_strdupv(words + 1));
    take(&words, shared);
    s->descriptions = descriptions_load(array_of(s->description_files));
    return s;
}
