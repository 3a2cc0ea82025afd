/* Stream 0 means the legacy stream here, and the thread's own in streams_per_thread.c. */
#include "streams.h"

JOB(streams) {
    start_driver();
    unsigned long long legacy = stream_id(NULL), per_thread = default_stream_of_per_thread_file();
    printf("stream 0 has id %llu in one file, %llu in the other\n", legacy, per_thread);
    EXPECT(legacy != per_thread);
    EXPECT(legacy == stream_id(CU_STREAM_LEGACY) && legacy == stream_id(NULL));
    EXPECT(per_thread == stream_id(CU_STREAM_PER_THREAD));
}
