/* Runs its operands as steps, with the kernels of object.c: its own, and those of plugins.
 * -DDIRECT builds it for linking with the runtime itself, which is what it must behave like. */
#include "../runtime/threads.h"

#include "entry_points.h"
#include "object.h"
#ifndef DIRECT
#include "cuda_dyn.h"
#endif

extern const struct object own;

static const struct object *current = &own, *previous = &own;
static void *plugins[8];
static int plugin_count;

static void report(int status, const int *sum) {
    printf("status %d, sum %d\n", status, *sum);
}

static void open_plugin(const char *path) {
    EXPECT((plugins[plugin_count] = open_library(path)) != NULL);
    previous = current;
    current = find_symbol(plugins[plugin_count++], "plugin");
}

static void launch_quietly(int number) {
    int sum = 0;
    int status = number % 2 ? current->launch(&sum) : current->launch_at(previous->kernel, &sum);
    EXPECT(status == 0 && sum == 3);
}

static const char *churned_plugin;

/* Half of the threads load and unload a plugin, while the others make the first launch. */
static void churn(int number) {
    for (int round = 0; number % 2 && round < 8; round++) {
        int sum = 0;
        void *handle = open_library(churned_plugin);
        const struct object *plugin = find_symbol(handle, "plugin");
        EXPECT(round % 2 == 0 || (own.launch_at(plugin->kernel, &sum) == 0 && sum == 3));
        close_library(handle);
    }
    launch_quietly(1);
}

static void launch(void) {
    int sum = 0;
    report(current->launch(&sum), &sum);
}

static void touch_managed(void) {
    int *total = current->managed();
    printf("managed %d\n", (*total)++);
}

#ifndef _WIN32
static void (*interruption)(void);
static const char *interrupting_plugin;

static void *interrupt(void *unused) {
    interruption();
    return unused;
}

/* The fake calls this in the middle of a replay, which stands still until the other thread ends. */
EXPORTED void during_registration(void) {
    static int has_run;
    pthread_t thread;
    if (interruption && !__atomic_exchange_n(&has_run, 1, __ATOMIC_SEQ_CST)) {
        EXPECT(pthread_create(&thread, NULL, interrupt, NULL) == 0);
        pthread_join(thread, NULL);
    }
}

static void fork_and_launch(void) {
    in_child(launch);
}

static void open_interrupting_plugin(void) {
    EXPECT(open_library(interrupting_plugin) != NULL);
}
#endif

#ifndef DIRECT
static int use_loader(const char *step, const char *operand) {
    if (SAME(step, "load"))
        printf("loaded %d\n", cuda_dyn_load(CUDA_DYN_CUDART));
    else if (SAME(step, "why"))
        printf("%s\n", cuda_dyn_load_error(CUDA_DYN_CUDART));
    else if (SAME(step, "handle"))
        EXPECT(cuda_dyn_use_handle(CUDA_DYN_CUDART, open_library(operand)));
    else if (SAME(step, "lookup"))
        EXPECT(cuda_dyn_use_lookup(CUDA_DYN_CUDART, find_symbol, open_library(operand)));
    else if (SAME(step, "folder"))
        EXPECT(cuda_dyn_add_folder(operand, CUDA_DYN_FROM_EXECUTABLE));
    else
        return 0;
    return 1;
}
#else
#define use_loader(step, operand) 0
#endif

/* `previous` is the module before the plugin that was opened last. */
static void run(const char *step, const char *operand) {
    int sum = 0;
    if (SAME(step, "launch"))
        launch();
    else if (SAME(step, "launch-previous"))
        report(current->launch_at(previous->kernel, &sum), &sum);
    else if (SAME(step, "previous-launches"))
        report(previous->launch_at(current->kernel, &sum), &sum);
    else if (SAME(step, "managed"))
        touch_managed();
    else if (SAME(step, "race"))
        race(16, launch_quietly);
    else if (SAME(step, "churn"))
        churned_plugin = operand, race(4, churn);
    else if (SAME(step, "open"))
        open_plugin(operand);
    else if (SAME(step, "close"))
        close_library(plugins[--plugin_count]), current = &own, previous = &own;
    else if (SAME(step, "say"))
        printf("%s\n", operand);
#ifndef _WIN32
    else if (SAME(step, "fork"))
        fork_and_launch();
    else if (SAME(step, "fork-in-replay"))
        interruption = fork_and_launch;
    else if (SAME(step, "open-in-replay"))
        interruption = open_interrupting_plugin, interrupting_plugin = operand;
#endif
    else
        EXPECT(use_loader(step, operand));
}

int main(int count, char **steps) {
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int i = 1; i < count; i++) {
        char *equals = strchr(steps[i], '=');
        if (equals)
            *equals = '\0';
        run(steps[i], equals ? equals + 1 : "");
    }
    return 0;
}
