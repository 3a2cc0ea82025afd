#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#include "streams.h"

unsigned long long default_stream_of_per_thread_file(void) {
    return stream_id(NULL);
}
