// Opens plugins built from module.cu, and has a copy of that file's kernel itself.
// Usage: host reload|across|cost PLUGIN...
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <vector>

#include "module.h"

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (printf("line %d: %s does not hold\n", __LINE__, #condition), exit(1)))

extern "C" const Module *module();

static const Module *open_plugin(const char *path, void **handle) {
    CHECK((*handle = dlopen(path, RTLD_NOW)) != nullptr);
    return reinterpret_cast<const Module *(*)()>(dlsym(*handle, "module"))();
}

// The first round comes before the runtime, and never loads it.
static void reload(const char *path) {
    for (int round = 0; round < 4; round++) {
        void *handle;
        const Module *plugin = open_plugin(path, &handle);
        if (round > 0) {
            CHECK(plugin->launch_at(nullptr) == 1 && plugin->next_managed() == 7);
            CHECK(module()->launch_at(plugin->kernel) == 2);
            CHECK(module()->launch_at(nullptr) == round);
        }
        dlclose(handle);
        CHECK(!dlopen(path, RTLD_NOW | RTLD_NOLOAD));
    }
}

// Only the second plugin calls CUDA.
static void across(const char *first_path, const char *second_path) {
    void *handle;
    const Module *first = open_plugin(first_path, &handle);
    const Module *second = open_plugin(second_path, &handle);
    CHECK(second->launch_at(first->kernel) == 1);
    CHECK(second->launch_at(module()->kernel) == 1);
}

// The plugins take turns, so that a drift meets them all alike.
static void cost(char **paths, int count) {
    enum { ROUNDS = 501 };
    void *handle;
    std::vector<const Module *> plugins(count);
    std::vector<std::vector<double>> times(count);
    for (int i = 0; i < count; i++)
        plugins[i] = open_plugin(paths[i], &handle);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++)
            times[i].push_back(plugins[i]->time_launch());
    for (int i = 0; i < count; i++) {
        std::sort(times[i].begin(), times[i].end());
        printf("a launch, %s: %.0f ns, %.3fx\n", paths[i], times[i][ROUNDS / 2],
               times[i][ROUNDS / 2] / times[0][ROUNDS / 2]);
    }
}

int main(int argc, char **argv) {
    if (strcmp(argv[1], "reload") == 0)
        reload(argv[2]);
    else if (strcmp(argv[1], "across") == 0)
        across(argv[2], argv[3]);
    else
        cost(argv + 2, argc - 2);
    printf("passed\n");
}
