/* From 2.30, nccl.h declares this only for a program that defines NCCL_OS_LINUX. */
#ifdef ncclResetDebugInit
#undef ncclResetDebugInit
extern "C" void ncclResetDebugInit(void);
#endif
