// What module.cu offers.
#pragma once

struct Module {
    const void *kernel;
    int (*launch_at)(const void *kernel); // NULL is its own; gives how often that kernel has run
    int (*next_managed)();
    double (*time_launch)(); // in nanoseconds
};
