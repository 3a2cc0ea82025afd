# The compiler's launcher for cuda_dyn.c. It writes an archive where the object would be.
# Usage: cmake -P cuda-dyn-members.cmake -- cuda-dyn archives OPTION... -- COMPILER FLAG...
cmake_policy(VERSION 3.21...3.31)

# Leaving out the flags that the loader has no use for lets cuda-dyn take the one that it was built
# with. Any other flag, as for hardening, debugging or another target, has it compiled anew.
set(unneeded "^-(O.*|W[^,]*|MD|DNDEBUG|std=.*|fPIC|f(no-)?(lto.*|fat-lto-objects)|f[a-z]+-sections)$")
# These would leave files beside the objects, in a folder that does not last.
string(APPEND unneeded "|^-(-coverage|ftest-coverage|fprofile-.*|gsplit-dwarf)$")

set(part cmake)
set(previous "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE ${last})
  set(word "${CMAKE_ARGV${index}}")
  if(part STREQUAL "compiler" AND word MATCHES "^-")
    set(part flags)
  endif()
  if(word STREQUAL "--" AND part STREQUAL "cmake")
    set(part command)
  elseif(word STREQUAL "--" AND part STREQUAL "command")
    set(part compiler)
  elseif(part STREQUAL "command")
    list(APPEND command "${word}")
  elseif(previous STREQUAL "-o")
    set(archive "${word}")
  elseif(NOT part STREQUAL "cmake" AND (previous MATCHES "^-X" OR NOT word MATCHES "${unneeded}")
         AND NOT "${previous};${word}" MATCHES "(^|;)-(o|c|x|MT|MF)(;|$)")
    set(quoted "${word}")
    if(NOT CMAKE_HOST_WIN32) # where a backslash is special only before a quote
      string(REPLACE "\\" "\\\\" quoted "${quoted}")
    endif()
    string(REPLACE "\"" "\\\"" quoted "${quoted}")
    string(APPEND ${part} " \"${quoted}\"")
  endif()
  set(previous "${word}")
endforeach()

file(REMOVE "${archive}")
execute_process(COMMAND "${CMAKE_COMMAND}" -E env "CC=${compiler}" "CPPFLAGS=" "CFLAGS=${flags}"
                        ${command} "--file=${archive}"
                RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log ENCODING UTF8)
if(NOT status EQUAL 0) # else its notes would repeat those of `generate`
  message(NOTICE "${log}")
  message(FATAL_ERROR "cuda-dyn cannot compile the loader.")
endif()
