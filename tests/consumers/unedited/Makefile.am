bin_PROGRAMS = app
app_SOURCES = main.c
app_LDADD = answer.o -lstdc++

answer.o: $(srcdir)/kernels/answer.cu
	$(CUDA_HOME)/bin/nvcc -c $(srcdir)/kernels/answer.cu -o $@
