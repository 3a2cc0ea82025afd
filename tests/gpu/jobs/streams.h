#ifndef STREAMS_H
#define STREAMS_H

#include "device.h"

/* A stream's id in the mode of the including file. The driver and the runtime must agree. */
static inline unsigned long long stream_id(CUstream stream) {
    unsigned long long by_driver = 0, by_runtime = 1;
    cuStreamGetId_checked(stream, &by_driver);
    cudaStreamGetId_checked(stream, &by_runtime);
    EXPECT(by_driver == by_runtime);
    return by_driver;
}

unsigned long long default_stream_of_per_thread_file(void);

#endif
