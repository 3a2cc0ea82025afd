/* The generator: picks the command. On Unix, gen/switch/main.c comes first and starts this. */
#include <stdio.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "kernels/kernels.h"
#include "scan/scan.h"

static const Command *const commands[] = {&run_command,      &check_command, &generate_command,
                                          &archives_command, &link_command,  &kernels_command,
                                          &diff_command,     &doctor_command};

static int print_usage(FILE *stream, int status) {
    fputs("Usage:\n  cuda-dyn COMMAND [OPTION...]\n\n"
          "Make CUDA optional: generate code that loads each library at its first call\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fprintf(stream,
            "\n'cuda-dyn COMMAND --help' lists a command's options, and 'cuda-dyn --version' the "
            "versions.\n\nExamples:\n  %s\n  %s\n  %s\n",
            run_command.example, check_command.example, generate_command.example);
    return status;
}

static int print_version(void) {
    printf("cuda-dyn %s\nlibclang: %s\n", CUDA_DYN_VERSION, scan_clang_version());
    return 0;
}

static int run(char **arguments) {
    const char *name = arguments[0];
    if (!name)
        return print_usage(stderr, 1);
    if (same(name, "--help") || same(name, "-h") || same(name, "help"))
        return print_usage(stdout, 0);
    if (same(name, "--version"))
        return print_version();
    GPtrArray *names = pool_array();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (same(name, commands[i]->name))
            return commands[i]->run(arguments);
        g_ptr_array_add(names, (char *)commands[i]->name);
    }
    fail("'%s' is not a command.%s See 'cuda-dyn --help'.", name, suggestion(name, names));
}

int main(int argc, char **argv) {
    int status = run(system_start(argc, argv));
    messages_finish();
    if (fflush(stdout) != 0)
        fail("cannot write to standard output");
#ifdef __SANITIZE_ADDRESS__
    pool_release(); /* so that what is left is a leak */
    return status;
#else
    system_exit(status); /* taking libclang and the model apart would add 4% to a run */
#endif
}
