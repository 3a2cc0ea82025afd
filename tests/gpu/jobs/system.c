/* The libraries that connect, describe and watch GPUs. */
#include "device.h"

#ifdef CUDA_DYN_NCCL
JOB(nccl) {
    float values[100];
    fill(values, COUNT(values), 8);
    void *sum = upload(NULL, sizeof values);
    ncclComm_t communicator;
    ncclCommInitAll_checked(&communicator, 1, NULL);
    ncclAllReduce_checked(upload(values, sizeof values), sum, COUNT(values), ncclFloat, ncclSum,
                          communicator, NULL);
    expect_on_device(sum, values, COUNT(values), 0);
    ncclCommDestroy_checked(communicator);
}
#endif

#ifdef CUDA_DYN_NVML
JOB(nvml) {
    char bus[32], name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    struct cudaDeviceProp properties;
    nvmlDevice_t device;
    cudaGetDeviceProperties_checked(&properties, 0);
    cudaDeviceGetPCIBusId_checked(bus, sizeof bus, 0);
    nvmlInit_checked();
    nvmlDeviceGetHandleByPciBusId_checked(bus, &device);
    nvmlDeviceGetName_checked(device, name, sizeof name);
    nvmlShutdown_checked();
    puts(name);
    /* The runtime's name goes on if the GPU is partitioned. */
    EXPECT(name[0] && strncmp(name, properties.name, strlen(name)) == 0);
}
#endif

#ifdef CUDA_DYN_CUPTI
static void CUPTIAPI note_size(void *size, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void *data) {
    const CUpti_CallbackData *call = data;
    EXPECT(domain == CUPTI_CB_DOMAIN_DRIVER_API && id == CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2);
    /* The layout of cuMemAlloc_v2_params, which no function reaches, so none restates. */
    const struct {
        CUdeviceptr *pointer;
        size_t size;
    } *arguments = call->functionParams;
    *(size_t *)size = arguments->size;
}

JOB(cupti) {
    size_t size = 0;
    CUpti_SubscriberHandle subscriber;
    CUdeviceptr device;
    cuptiSubscribe_checked(&subscriber, note_size, &size);
    start_driver();
    cuptiEnableCallback_checked(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                                CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2);
    cuMemAlloc_checked(&device, 12345);
    cuptiUnsubscribe_checked(subscriber);
    printf("a callback saw cuMemAlloc of %zu bytes\n", size);
    EXPECT(size == 12345);
}
#endif
