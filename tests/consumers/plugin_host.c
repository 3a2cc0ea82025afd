#include <stdio.h>

int plugin_driver_version(void);

int main(void) {
    printf("plugin: driver %d\n", plugin_driver_version());
    return 0;
}
