/* bin/cuda-dyn on Unix: the stand-in for the linker, the two commands that put it into a build, and
 * the way to the generator for all others. stand_in.h explains the whole. */
#include "base/tokens.h"
#include "commands/commands.h"
#include "switch/journal.h"
#include "switch/process.h"
#include "switch/stand_in.h"

G_NORETURN static void run_build(char **arguments) {
    GPtrArray *command = pool_array();
    settings_publish(settings_of_run(arguments, command));
    process_relay_signals();
    journal_open();
    int status = process_run(command, NULL, NULL);
    journal_close(status == 0);
    process_end_like(status);
}

G_NORETURN static void run_compiler(char **arguments) {
    char *list = NULL;
    const GOptionEntry options[] = {{"files", 0, 0, G_OPTION_ARG_FILENAME, &list,
                                     "Of the libraries named by path, replace only those in FILE",
                                     "FILE"},
                                    {0}};
    GPtrArray *command = pool_array();
    GPtrArray *operands = command_parse(&link_command, arguments, options, command);
    if (operands->len != 1 || command->len == 0)
        fail("link needs the archives' folder, then '--' and the compiler's command.");
    const char *folder = operands->pdata[0];
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        fail("%s is not a folder. Write the archives with 'cuda-dyn archives -o', and give their "
             "absolute path.",
             folder);
    settings_publish(
        array_of((char *[]){pool_printf("--archives=%s", absolute_path(folder)), "--only-these",
                            list ? pool_printf("--files=%s", absolute_path(list)) : NULL, NULL}));
    process_become(command);
}

int main(int argc, char **argv) {
    const char *name = base_name(argc > 0 ? argv[0] : "");
    if (is_one_of(name, "collect2 real-ld ld") || g_str_has_prefix(name, "ld."))
        stand_in_for_linker(argv);
    char **arguments = system_start(argc, argv);
    if (same(arguments[0], run_command.name))
        run_build(arguments);
    if (same(arguments[0], link_command.name))
        run_compiler(arguments);
    GPtrArray *command = array_of(arguments);
    g_ptr_array_insert(command, 0, join_path(own_tools(), "generator"));
    process_become(command);
}
