/* A read by cuFile, from a file straight into the GPU's memory. */
#include "../jobs/device.h"

#include <fcntl.h>
#include <unistd.h>

#ifdef CUDA_DYN_CUFILE
JOB(cufile) {
    enum { SKIPPED = 1024 };
    static float values[16 * SKIPPED];
    fill(values, COUNT(values), 5);
    FILE *file = fopen("values", "wb");
    EXPECT(file && fwrite(values, sizeof values, 1, file) == 1 && fclose(file) == 0);
    size_t offset = SKIPPED * sizeof *values, size = sizeof values - offset;
    void *device = upload(NULL, size);
    CUfileDescr_t source = {.type = CU_FILE_HANDLE_TYPE_OPAQUE_FD,
                            .handle.fd = open("values", O_RDONLY)};
    CUfileHandle_t handle;
    cuFileDriverOpen_checked();
    cuFileHandleRegister_checked(&handle, &source);
    EXPECT(cuFileRead(handle, device, size, (off_t)offset, 0) == (ssize_t)size);
    cuFileHandleDeregister(handle);
    cuFileDriverClose_checked();
    close(source.handle.fd);
    expect_on_device(device, values + SKIPPED, COUNT(values) - SKIPPED, 0);
}
#endif
