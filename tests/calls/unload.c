/* Runs a plugin's main twice, unloading it each time. */
#include <dlfcn.h>

int main(int count, char **operands) {
    for (int round = 0; round < 2; round++) {
        void *plugin = dlopen(operands[count - 1], RTLD_NOW);
        if (!plugin || ((int (*)(void))dlsym(plugin, "main"))() != 0 || dlclose(plugin) != 0)
            return 1;
    }
    return 0;
}
