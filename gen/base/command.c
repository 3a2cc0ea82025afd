#include "base/command.h"

#include "base/template.h"

static void own_values(const GOptionEntry *option) {
    for (; option && option->long_name; option++)
        if (option->arg == G_OPTION_ARG_FILENAME)
            pool_take(*(char **)option->arg_data);
        else if (option->arg == G_OPTION_ARG_FILENAME_ARRAY)
            pool_own(*(char ***)option->arg_data, (GDestroyNotify)g_strfreev);
}

/* In place. */
static void mend_slashes(char **paths) {
    for (; paths && *paths; paths++)
        g_strdelimit(*paths, G_DIR_SEPARATOR_S, '/');
}

static void mend_paths(const GOptionEntry *option) {
    for (; option && option->long_name; option++) {
        if (!same(option->arg_description, "DIR") && !same(option->arg_description, "FILE"))
            continue;
        mend_slashes(option->arg == G_OPTION_ARG_FILENAME_ARRAY
                         ? *(char ***)option->arg_data
                         : (char *[]){*(char **)option->arg_data, NULL});
    }
}

static bool asks_for_verbose(const GOptionEntry *option) {
    for (; option && option->long_name; option++)
        if (same(option->long_name, "verbose"))
            return *(gboolean *)option->arg_data;
    return false;
}

/* GLib wants a space between a short option and its value. */
static bool has_joined_value(const char *word, const GOptionEntry *option) {
    if (word[0] != '-' || !word[1] || !word[2])
        return false;
    for (; option && option->long_name; option++)
        if (option->short_name == word[1])
            return option->arg != G_OPTION_ARG_NONE;
    return false;
}

static bool awaits_value(const char *word, const GOptionEntry *option) {
    for (; option && option->long_name; option++)
        if (g_str_has_prefix(word, "--") && same(word + 2, option->long_name))
            return option->arg != G_OPTION_ARG_NONE;
    return false;
}

GPtrArray *command_parse(const Command *command, char **arguments, const GOptionEntry *options,
                         GPtrArray *passed_on) {
    GPtrArray *words = g_ptr_array_new();
    for (; *arguments && !same(*arguments, "--"); arguments++) {
        const char *word = *arguments;
        if (words->len > 0 && has_joined_value(word, options) &&
            !awaits_value(arguments[-1], options)) {
            g_ptr_array_add(words, g_strndup(word, 2));
            word += 2;
        }
        g_ptr_array_add(words, g_strdup(word));
    }
    g_ptr_array_add(words, NULL);
    char **vector = (char **)g_ptr_array_free(words, FALSE);

    g_set_prgname(pool_printf("cuda-dyn %s", command->name));
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, pool_printf("Example:\n  %s\n", command->example));
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    GError *error = NULL;
    if (!g_option_context_parse_strv(context, &vector, &error))
        fail("%s. See 'cuda-dyn %s --help'.", error->message, command->name);
    own_values(options);
    mend_paths(options);
    mend_slashes(vector + 1);
    messages_set_verbose(asks_for_verbose(options));

    GPtrArray *operands = array_of((char **)pool_own(vector, (GDestroyNotify)g_strfreev) + 1);
    if (*arguments && !passed_on)
        mend_slashes(arguments);
    if (*arguments)
        g_ptr_array_extend(passed_on ? passed_on : operands, array_of(arguments + 1), NULL, NULL);
    return operands;
}

char *loader_prefix(char *option) {
    const char *objection = option ? objection_to_lower_name(option) : NULL;
    if (objection)
        fail("--prefix %s", objection);
    set_loader_prefix(option ? option : "cuda");
    return option ? option : "cuda";
}
