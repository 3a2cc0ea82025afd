/* What object.c offers, under the name that -DOBJECT gives it. */
#pragma once

struct object {
    const void *kernel;
    int (*launch)(int *sum);                        /* kernel<<<3, 1>>>(sum), and its status */
    int (*launch_at)(const void *kernel, int *sum); /* any kernel, by its address */
    int *(*managed)(void);
};
