CUDA_HOME ?= /usr/local/cuda
NVCC = $(CUDA_HOME)/bin/nvcc
CPPFLAGS = -I$(CUDA_HOME)/include
LDFLAGS = -L$(CUDA_HOME)/lib64
LDLIBS = -lcudart -lcublas -lstdc++

all: app app_by_nvcc

app: main.o answer.o
	$(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

app_by_nvcc: main.o answer.o
	$(NVCC) $(LDFLAGS) $^ $(LDLIBS) -o $@

answer.o: kernels/answer.cu
	$(NVCC) -c $< -o $@
