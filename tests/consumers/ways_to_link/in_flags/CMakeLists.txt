# Libraries that no target names. The runtime stands before the object that calls it.
string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--no-as-needed -lcudart")
set(CMAKE_C_STANDARD_LIBRARIES -lnvrtc)
program(by_flags)
