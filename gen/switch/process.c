#include "switch/process.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t child;

static char **vector_of(GPtrArray *words) {
    return memcpy(pool_alloc((words->len + 1) * sizeof(char *)), words->pdata,
                  words->len * sizeof(char *));
}

G_NORETURN static void fail_to_run(const char *program, int error) {
    fail("cannot run %s: %s. Check its name, and that it is installed.", program,
         g_strerror(error));
}

void process_become(GPtrArray *words) {
    execvp(words->pdata[0], vector_of(words));
    fail_to_run(words->pdata[0], errno);
}

/* A terminal's signal has reached the child already. */
static void relay(int number, siginfo_t *info, void *context) {
    (void)context;
    stop_signal = number;
    if (child > 0 && info->si_code != SI_KERNEL)
        kill(child, number);
}

void process_relay_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_sigaction = relay, .sa_flags = SA_SIGINFO}, before;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
}

int process_run(GPtrArray *words, FILE *output, FILE *errors) {
    if (stop_signal)
        return W_EXITCODE(0, stop_signal);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    if (output)
        posix_spawn_file_actions_adddup2(&streams, fileno(output), STDOUT_FILENO);
    if (errors)
        posix_spawn_file_actions_adddup2(&streams, fileno(errors), STDERR_FILENO);
    pid_t process = 0;
    int error = posix_spawnp(&process, words->pdata[0], &streams, NULL, vector_of(words), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (error)
        fail_to_run(words->pdata[0], error);
    child = process;
    if (stop_signal)
        kill(process, stop_signal);
    int status = W_EXITCODE(1, 0);
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    child = 0;
    return status;
}

void process_end_like(int status) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    fflush(stdout);
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
    system_exit(number ? 128 + number : WEXITSTATUS(status));
}

FILE *nameless_file(const char *contents, size_t size) {
    FILE *file = fdopen(memfd_create("cuda-dyn", 0), "w+");
    if (!file || fwrite(contents, 1, size, file) != size || fflush(file) != 0)
        fail("cannot make a temporary file: %s. Free some memory.", g_strerror(errno));
    return file;
}

const char *path_for_child(FILE *file) {
    return pool_printf("/proc/self/fd/%d", fileno(file));
}

const char *text_of(FILE *file) {
    char *text = NULL;
    return g_file_get_contents(path_for_child(file), &text, NULL, NULL) ? pool_take(text) : "";
}

const char *own_tools(void) {
    const char *program = own_program();
    const char *folder =
        join_path(folder_of(folder_of(program ? program : "")), "libexec/cuda-dyn");
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        fail("cuda-dyn's own folder %s is missing. Install it with 'make install', and move only "
             "the whole prefix.",
             folder);
    return folder;
}
