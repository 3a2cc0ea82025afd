#include "device.h"

#ifdef CUDA_DYN_CUDNN
enum { CHANNELS = 3, FILTERS = 4, SIDE = 12, WINDOW = 3, OUT = SIDE - WINDOW + 1 };

static float image[CHANNELS * SIDE * SIDE], weights[FILTERS * CHANNELS * WINDOW * WINDOW];

static float convolve_at(int filter, int row, int column) {
    float sum = 0;
    for (int c = 0; c < CHANNELS; c++)
        for (int r = 0; r < WINDOW; r++)
            for (int s = 0; s < WINDOW; s++)
                sum += image[(c * SIDE + row + r) * SIDE + column + s] *
                       weights[((filter * CHANNELS + c) * WINDOW + r) * WINDOW + s];
    return sum;
}

static cudnnTensorDescriptor_t square_tensor(int channels, int side) {
    cudnnTensorDescriptor_t tensor;
    cudnnCreateTensorDescriptor_checked(&tensor);
    cudnnSetTensor4dDescriptor_checked(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, channels,
                                       side, side);
    return tensor;
}

JOB(cudnn) {
    float expected[FILTERS * OUT * OUT];
    fill(image, COUNT(image), 5);
    fill(weights, COUNT(weights), 6);
    for (int i = 0; i < COUNT(expected); i++)
        expected[i] = convolve_at(i / (OUT * OUT), i / OUT % OUT, i % OUT);

    const float one = 1, zero = 0;
    const cudnnConvolutionFwdAlgo_t algorithm = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
    void *result = upload(NULL, sizeof expected);
    cudnnTensorDescriptor_t in = square_tensor(CHANNELS, SIDE), out = square_tensor(FILTERS, OUT);
    cudnnHandle_t handle;
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t convolution;
    size_t size = 0;
    cudnnCreate_checked(&handle);
    cudnnCreateFilterDescriptor_checked(&filter);
    cudnnSetFilter4dDescriptor_checked(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, FILTERS,
                                       CHANNELS, WINDOW, WINDOW);
    cudnnCreateConvolutionDescriptor_checked(&convolution);
    cudnnSetConvolution2dDescriptor_checked(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                            CUDNN_DATA_FLOAT);
    cudnnGetConvolutionForwardWorkspaceSize_checked(handle, in, filter, convolution, out, algorithm,
                                                    &size);
    cudnnConvolutionForward_checked(handle, &one, in, upload(image, sizeof image), filter,
                                    upload(weights, sizeof weights), convolution, algorithm,
                                    upload(NULL, size + 1), size, &zero, out, result);
    expect_on_device(result, expected, COUNT(expected), 0);
    cudnnDestroy_checked(handle);
}
#endif
