/* A filter by NPP, a round trip through JPEG, and the video encoder. */
#include "../jobs/device.h"

enum { WIDTH = 64, HEIGHT = 48 };

#ifdef CUDA_DYN_NPP
static int attribute(enum cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute_checked(&value, which, 0);
    return value;
}

static NppStreamContext default_stream(void) {
    return (NppStreamContext){
        .nMultiProcessorCount = attribute(cudaDevAttrMultiProcessorCount),
        .nMaxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
        .nMaxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock),
        .nSharedMemPerBlock = (size_t)attribute(cudaDevAttrMaxSharedMemoryPerBlock),
        .nCudaDevAttrComputeCapabilityMajor = attribute(cudaDevAttrComputeCapabilityMajor),
        .nCudaDevAttrComputeCapabilityMinor = attribute(cudaDevAttrComputeCapabilityMinor)};
}

static int within(int index, int last) {
    return index < 1 ? 1 : index > last ? last : index;
}

/* NPP convolves, so it reads the kernel backwards. The source's border of one pixel repeats its
 * edge, so the result is the same whether NPP reads the border or repeats the edge itself. */
JOB(npp) {
    static float source[HEIGHT + 2][WIDTH + 2], kernel[3][3], expected[HEIGHT][WIDTH];
    fill(*source, (HEIGHT + 2) * (WIDTH + 2), 1);
    fill(*kernel, 9, 2);
    for (int y = 0; y < HEIGHT + 2; y++)
        for (int x = 0; x < WIDTH + 2; x++)
            source[y][x] = source[within(y, HEIGHT)][within(x, WIDTH)];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int k = 0; k < 9; k++)
                expected[y][x] += source[y + k / 3][x + k % 3] * kernel[2 - k / 3][2 - k % 3];
    float *from = upload(source, sizeof source), *to = upload(NULL, sizeof expected);
    nppiFilter_32f_C1R_Ctx_checked(from + WIDTH + 3, sizeof *source, to, sizeof *expected,
                                   (NppiSize){WIDTH, HEIGHT}, upload(kernel, sizeof kernel),
                                   (NppiSize){3, 3}, (NppiPoint){1, 1}, default_stream());
    expect_on_device(to, *expected, HEIGHT * WIDTH, 0);
}
#endif

#ifdef CUDA_DYN_NVJPEG
static size_t encode(nvjpegHandle_t handle, const nvjpegImage_t *image, unsigned char *jpeg,
                     size_t capacity) {
    nvjpegEncoderState_t state;
    nvjpegEncoderParams_t parameters;
    nvjpegEncoderStateCreate_checked(handle, &state, NULL);
    nvjpegEncoderParamsCreate_checked(handle, &parameters, NULL);
    nvjpegEncoderParamsSetQuality_checked(parameters, 100, NULL);
    nvjpegEncoderParamsSetSamplingFactors_checked(parameters, NVJPEG_CSS_444, NULL);
    nvjpegEncodeImage_checked(handle, state, parameters, image, NVJPEG_INPUT_RGBI, WIDTH, HEIGHT,
                              NULL);
    size_t size = 0;
    nvjpegEncodeRetrieveBitstream_checked(handle, state, NULL, &size, NULL);
    EXPECT(size <= capacity);
    nvjpegEncodeRetrieveBitstream_checked(handle, state, jpeg, &size, NULL);
    cudaDeviceSynchronize_checked();
    return size;
}

JOB(nvjpeg) {
    enum { PITCH = WIDTH * 3, SIZE = HEIGHT * PITCH };
    static unsigned char pixels[SIZE], jpeg[4 * SIZE];
    static float expected[SIZE], actual[SIZE];
    for (int i = 0; i < SIZE; i++) {
        pixels[i] = (unsigned char)(i % PITCH / 3 + i / PITCH * 2 + i % 3 * 40);
        expected[i] = pixels[i];
    }
    nvjpegImage_t source = {{upload(pixels, SIZE)}, {PITCH}};
    nvjpegImage_t decoded = {{upload(NULL, SIZE)}, {PITCH}};
    nvjpegHandle_t handle;
    nvjpegJpegState_t state;
    nvjpegCreateSimple_checked(&handle);
    size_t size = encode(handle, &source, jpeg, sizeof jpeg);
    EXPECT(memcmp(jpeg, "\xff\xd8", 2) == 0);
    nvjpegJpegStateCreate_checked(handle, &state);
    nvjpegDecode_checked(handle, state, jpeg, size, NVJPEG_OUTPUT_RGBI, &decoded, NULL);
    cudaMemcpy_checked(pixels, decoded.channel[0], SIZE, cudaMemcpyDeviceToHost);
    for (int i = 0; i < SIZE; i++)
        actual[i] = pixels[i];
    expect_close(actual, expected, SIZE, 4); /* JPEG rounds in each of its steps */
}
#endif

#ifdef CUDA_DYN_NVENC
/* GPUs for computing, such as the H100, have the library and no encoder. */
JOB(nvenc) {
    NV_ENCODE_API_FUNCTION_LIST api = {.version = NV_ENCODE_API_FUNCTION_LIST_VER};
    CUcontext context;
    uint32_t version = 0, codecs = 0;
    start_driver();
    cuCtxGetCurrent_checked(&context);
    NvEncodeAPIGetMaxSupportedVersion_checked(&version);
    NvEncodeAPICreateInstance_checked(&api);
    NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS session = {.version =
                                                        NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS_VER,
                                                    .deviceType = NV_ENC_DEVICE_TYPE_CUDA,
                                                    .device = context,
                                                    .apiVersion = NVENCAPI_VERSION};
    void *encoder = NULL;
    NVENCSTATUS status = api.nvEncOpenEncodeSessionEx(&session, &encoder);
    if (status == NV_ENC_SUCCESS)
        EXPECT(api.nvEncGetEncodeGUIDCount(encoder, &codecs) == NV_ENC_SUCCESS && codecs > 0);
    else
        EXPECT(status == NV_ENC_ERR_UNSUPPORTED_DEVICE || status == NV_ENC_ERR_NO_ENCODE_DEVICE);
    printf("API %u.%u, status %d, %u codecs\n", version >> 4, version & 15, status, codecs);
}
#endif
