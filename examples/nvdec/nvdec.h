/* ffnvcodec's header has a type for each of NVDEC's functions, but declares none. So declare those
 * that you call. Map and unmap a frame by the names that end in 64, which are what ffnvcodec loads.
 */
#include <cuda.h>
#include <ffnvcodec/dynlink_nvcuvid.h>

tcuvidGetDecoderCaps cuvidGetDecoderCaps;
tcuvidCreateDecoder cuvidCreateDecoder;
tcuvidMapVideoFrame64 cuvidMapVideoFrame64;
