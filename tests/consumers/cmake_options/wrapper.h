#ifdef WANT_DRIVER
#include <cuda.h>
#endif
