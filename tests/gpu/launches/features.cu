// Launches, templates and variables. The operand says what touches CUDA first: a launch, a managed
// variable, or racing threads. With "probe" it only says how those fare, which needs no GPU.
#include <cstring>
#include <thread>
#include <vector>

#include "check.h"

__managed__ int managed = 7;
struct alignas(256) Row {
    int cells[1000];
};
__managed__ Row row;
__device__ int counter = 100;
__constant__ int factors[2] = {2, 3};

__global__ void count(int step) {
    atomicAdd(&counter, step * factors[1]);
}

template <typename T, int N> __global__ void fill(T *out, T value) {
    out[threadIdx.x] = value * N;
}

static __global__ void use_managed() {
    extern __shared__ int scratch[];
    scratch[threadIdx.x] = managed;
    row.cells[threadIdx.x] += scratch[threadIdx.x];
}

static int counted() {
    int value = 0;
    OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    return value;
}

static void race() {
    std::vector<std::thread> threads;
    for (int i = 0; i < 16; i++)
        threads.emplace_back([] {
            count<<<1, 1>>>(1);
            LAUNCHED();
        });
    for (auto &thread : threads)
        thread.join();
    CHECK(counted() == 100 + 16 * 3);
}

static void variables() {
    int before = counted(), new_factors[2] = {0, 10};
    OK(cudaMemcpyToSymbol(factors, new_factors, sizeof new_factors));
    count<<<2, 3>>>(1);
    LAUNCHED();
    CHECK(counted() == before + 60);
    managed++;
    row.cells[31] = 1;
    use_managed<<<1, 32, 32 * sizeof(int)>>>();
    LAUNCHED();
    CHECK(row.cells[31] == 9);
}

template <typename T, int N> static void templates() {
    T *out;
    cudaStream_t stream;
    OK(cudaMallocHost(&out, 4 * sizeof(T)));
    OK(cudaStreamCreate(&stream));
    fill<T, N><<<1, 4, 0, stream>>>(out, T(5));
    LAUNCHED();
    CHECK(out[3] == T(5 * N));
    fill<T, N><<<1, 5000>>>(out, T(5));
    CHECK(cudaGetLastError() != cudaSuccess);
    OK(cudaStreamDestroy(stream));
    OK(cudaFreeHost(out));
}

// A capture of the thread's own stream takes a launch on the default stream only in that mode.
static void default_stream() {
    cudaGraph_t graph = nullptr;
    size_t nodes = 0;
    OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
    count<<<1, 1>>>(0);
    cudaError_t launch = cudaGetLastError();
    if (cudaStreamEndCapture(cudaStreamPerThread, &graph) == cudaSuccess)
        OK(cudaGraphGetNodes(graph, nullptr, &nodes));
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    CHECK(launch == cudaSuccess && nodes == 1);
#else
    CHECK(launch == cudaErrorStreamCaptureImplicit && nodes == 0);
#endif
}

static void probe() {
    count<<<1, 1>>>(1);
    printf("launch %d\n", cudaGetLastError());
    row.cells[999] = 5;
    printf("managed %d, offset %d\n", row.cells[999], int(size_t(&row) % alignof(Row)));
}

// It is older than a runtime that loads at the first call, and so ends after it.
static struct Buffer {
    void *memory = nullptr;
    ~Buffer() {
        if (memory) {
            count<<<1, 1>>>(0);
            cudaFree(memory);
        }
    }
} buffer;

int main(int argc, char **argv) {
    const char *first = argc > 1 ? argv[1] : "";
    if (!*first)
        return 0;
    if (strcmp(first, "probe") == 0)
        return probe(), 0;
    if (strcmp(first, "managed") == 0)
        CHECK(managed == 7);
    if (strcmp(first, "race") == 0)
        race();
    count<<<1, 1>>>(0);
    LAUNCHED();
    variables();
    if (argc == 2) { // these fail calls on purpose, which compute-sanitizer reports
        templates<int, 2>();
        templates<double, 3>();
        default_stream();
        OK(cudaMalloc(&buffer.memory, 64));
    }
    printf("passed\n");
}
