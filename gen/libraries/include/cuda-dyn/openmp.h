/* CUPTI's header for these brings in all of OpenMP's tool interface, which is not CUPTI's. */
#ifndef _CUPTI_OPENMP_H_
extern "C" {
int cuptiOpenMpInitialize(void *lookup, const char *runtime_version, unsigned ompt_version);
int cuptiOpenMpInitialize_v2(void *lookup, int initial_device, void *tool_data);
}
#endif
