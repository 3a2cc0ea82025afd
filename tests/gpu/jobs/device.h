/* Moving data to and from the GPU, and the problems that several jobs solve. Inputs are small
 * whole numbers, so that results are exact in any precision and order of summing. */
#ifndef DEVICE_H
#define DEVICE_H

#include "../../real/job.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fills an array with numbers from -3 to 3. */
void fill(float *values, int count, unsigned seed);

/* Adds the Fourier transform of real samples to `spectrum`, which has count / 2 + 1 entries. */
void transform_on_cpu(const float *samples, int count, float (*spectrum)[2]);

/* A copy on the GPU, or zeros if `host` is NULL. It lasts until the process ends. */
void *upload(const void *host, size_t size);

/* Prints the largest error, and fails if that is above the tolerance. */
void expect_close(const float *actual, const float *expected, int count, float tolerance);
void expect_on_device(const void *device, const float *expected, int count, float tolerance);

enum { M = 24, N = 16, K = 32 };

/* c = a * b, column-major. */
typedef struct {
    float a[M * K], b[K * N], c[M * N];
    float *device_a, *device_b, *device_c;
} Product;

/* Has the CPU's result in c, and zeros in device_c. */
const Product *make_product(void);

/* Makes the first GPU current by the driver API alone, and returns its architecture, such as 90. */
int start_driver(void);

/* Loads and frees the code, and checks the result of its kernel `square`. */
void launch_square(char *code);

#ifdef __cplusplus
}
#endif

#endif
