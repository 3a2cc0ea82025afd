CUDA_HOME ?= /usr/local/cuda
CPPFLAGS += -Igen -isystem "$(CUDA_HOME)/include"
LDLIBS += -ldl -pthread
vpath app.c ..

app: app.o gen/cuda_dyn.o
app.o: gen/cuda_dyn.h

gen/cuda_dyn.h gen/cuda_dyn.c &: Makefile
	cuda-dyn generate --libs cuda --toolkit "$(CUDA_HOME)" -o gen --depfile gen/inputs.d
	touch gen/cuda_dyn.h gen/cuda_dyn.c
-include gen/inputs.d
