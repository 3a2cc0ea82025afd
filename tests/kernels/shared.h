/* A header that both the kernels and the program include. */
#ifndef SHARED_H
#define SHARED_H

typedef struct {
    float x, y;
} Point;

enum Corner { TOP, BOTTOM = 5 };

struct Box {
    Point from, to;
    enum Corner corner;
};

#endif
