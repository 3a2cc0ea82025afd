/* Loading libraries must not start CUDA, or a child of the process could never use it. */
#include "device.h"

#include <sys/wait.h>
#include <unistd.h>

/* Past every library's constant. A number that names none does not load. */
enum { LAST_CONSTANT = 63 };

JOB(no_init) {
    int loaded = 0, count = 0, status = -1;
    for (cuda_dyn_library library = 0; library <= LAST_CONSTANT; library++)
        loaded += cuda_dyn_load(library);
    FILE *report = tmpfile();
    EXPECT(report);
    cuda_dyn_report(report);
    EXPECT(ftell(report) > 0 && fclose(report) == 0);
    EXPECT(cuDeviceGetCount(&count) == CUDA_ERROR_NOT_INITIALIZED);
    printf("%d libraries loaded, CUDA not initialised; a child: ", loaded);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        const float value = 42;
        expect_on_device(upload(&value, sizeof value), &value, 1, 0);
        fflush(stdout);
        _exit(0);
    }
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

JOB(driver_path) {
    start_driver();
    puts(cuda_dyn_path(CUDA_DYN_CUDA));
}
