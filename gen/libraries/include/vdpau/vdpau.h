/* Stands in for the SDK's header, with only the types that CUDA's interop functions name. */
#ifndef CUDA_DYN_FURTHER
#include_next <vdpau/vdpau.h>
#else
#include <stdint.h>
typedef uint32_t VdpDevice, VdpOutputSurface, VdpVideoSurface;
#ifndef _VDPAU_H
typedef int VdpGetProcAddress(VdpDevice device, uint32_t id, void **function);
#endif
#endif
