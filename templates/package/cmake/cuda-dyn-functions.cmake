# cuda_dyn_add_library and cuda_dyn_add_kernels. docs/pair.md describes them.
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "cuda-dyn needs CMake 3.21 or later; this is ${CMAKE_VERSION}.")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.31)

set(CUDA_DYN_EXECUTABLE "" CACHE FILEPATH "A cuda-dyn to run in place of the package's own")
set(CUDA_DYN_TOOLKIT "" CACHE PATH "The CUDA toolkit that cuda-dyn reads")
# What the environment says is kept, so that a build from another shell reads the same headers.
set(CUDA_DYN_CUDNN_PATH "$ENV{CUDNN_PATH}" CACHE PATH "Where cuDNN is, if not in the toolkit")

function(_cuda_dyn_import program)
  if(CUDA_DYN_EXECUTABLE)
    set(program "${CUDA_DYN_EXECUTABLE}")
  endif()
  if(NOT EXISTS "${program}")
    message(FATAL_ERROR "${program} does not exist. Set CUDA_DYN_EXECUTABLE to a cuda-dyn.")
  elseif(NOT TARGET cuda-dyn::cuda-dyn)
    add_executable(cuda-dyn::cuda-dyn IMPORTED GLOBAL)
    set_target_properties(cuda-dyn::cuda-dyn PROPERTIES IMPORTED_LOCATION "${program}")
  endif()
endfunction()

function(_cuda_dyn_fail summary log)
  string(REPLACE "\n" "\n " log "${log}") # CMake does not reflow indented lines
  message(FATAL_ERROR "${summary}\n ${log}")
endfunction()

# Runs the generator now, with `_cuda_dyn_environment` if there is one, and sets `status` and `log`.
function(_cuda_dyn_run)
  get_target_property(program cuda-dyn::cuda-dyn IMPORTED_LOCATION)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "CUDNN_PATH=${CUDA_DYN_CUDNN_PATH}" ${_cuda_dyn_environment}
            "${program}" ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log ENCODING UTF8)
  set(status "${status}" PARENT_SCOPE)
  set(log "${log}" PARENT_SCOPE)
endfunction()

# Sets `_cuda_dyn_environment` to the project's CC, CFLAGS and AR. The build type's flags are left
# out: the loader runs once, and optimising it would triple the time that it takes to compile.
function(_cuda_dyn_toolchain_environment more_flags)
  set(language C)
  if(NOT CMAKE_C_COMPILER)
    set(language CXX)
  endif()
  set(compiler "")
  if(CMAKE_${language}_COMPILER)
    set(compiler "\"${CMAKE_${language}_COMPILER}\" ${CMAKE_${language}_COMPILER_ARG1}")
  endif()
  string(REGEX REPLACE "-std=[^ ]*\\+\\+[^ ]*" "" flags "${CMAKE_${language}_FLAGS}")
  if(CMAKE_${language}_COMPILER_TARGET AND CMAKE_${language}_COMPILE_OPTIONS_TARGET)
    string(APPEND flags " --target=${CMAKE_${language}_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    string(APPEND flags " \"--sysroot=${CMAKE_SYSROOT}\"")
  endif()
  set(archiver "")
  if(CMAKE_AR)
    set(archiver "\"${CMAKE_AR}\"")
  endif()
  set(_cuda_dyn_environment "CC=${compiler}" "CPPFLAGS=" "CFLAGS=${flags} ${more_flags}"
      "AR=${archiver}" PARENT_SCOPE)
endfunction()

# Checks the caller's arg_ variables, and makes the paths among them absolute.
macro(_cuda_dyn_settle_arguments)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${CMAKE_CURRENT_FUNCTION}: '${arg_UNPARSED_ARGUMENTS}' is not a keyword.")
  endif()
  foreach(keyword ${ARGN})
    set(paths "")
    foreach(path IN LISTS arg_${keyword})
      cmake_path(ABSOLUTE_PATH path)
      list(APPEND paths "${path}")
    endforeach()
    set(arg_${keyword} "${paths}")
  endforeach()
endmacro()

# Appends OPTION=VALUE to the list for each value.
function(_cuda_dyn_append list option)
  list(TRANSFORM ARGN PREPEND "${option}=" OUTPUT_VARIABLE words)
  set(${list} ${${list}} ${words} PARENT_SCOPE)
endfunction()

# Runs `generate` now. That shows a missing library while configuring, and sets `toolkit` and
# `toolkit_include_dirs` to what the generator's own search found. `identity` gets the symbols that
# name this loader's version of each library.
function(_cuda_dyn_probe name stem)
  _cuda_dyn_run(generate ${ARGN} --verbose -o "${name}.cuda_dyn/probe")
  if(NOT status EQUAL 0)
    _cuda_dyn_fail("cuda-dyn cannot generate ${name}. CUDA_DYN_TOOLKIT chooses the toolkit."
                   "${log}")
  endif()
  set(probe "${CMAKE_CURRENT_BINARY_DIR}/${name}.cuda_dyn/probe")
  file(STRINGS "${probe}/${stem}.h" symbols REGEX "\\.globl ${stem}_for_")
  list(TRANSFORM symbols REPLACE ".*\\.globl ([a-z0-9_]+).*" "\\1")
  set(identity "${symbols}" PARENT_SCOPE)
  file(REMOVE_RECURSE "${probe}")
  string(REGEX MATCH "toolkit: (CUDA [0-9.]+, )?([^\n]*) \\(from " line "${log}")
  set(toolkit "${CMAKE_MATCH_2}" PARENT_SCOPE)
  string(REGEX MATCH "include folders: -I([^\n]*)" line "${log}")
  string(REPLACE " -I" ";" folders "${CMAKE_MATCH_1}")
  set(toolkit_include_dirs "${folders}" PARENT_SCOPE)
endfunction()

# Has each link with the target `name` take the archive members that define these symbols, if any do.
function(_cuda_dyn_ask_for name)
  set(option "--undefined=")
  if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC" OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
    set(option "/INCLUDE:")
  endif()
  foreach(symbol IN LISTS ARGN)
    target_link_options(${name} INTERFACE "$<HOST_LINK:LINKER:${option}${symbol}>")
  endforeach()
endfunction()

# A static runtime wins over the weak stubs only once the linker has taken it from its archive, which
# it has no reason to do after the loader. Asking for one of the runtime's own symbols is a reason.
# cuda_dyn.c asks too, but as position-independent code it can do so only of GNU ld.
function(_cuda_dyn_keep_static_runtime name toolkit)
  file(GLOB runtimes "${toolkit}/lib*/libcudart_static.a" "${toolkit}/lib/*/libcudart_static.a"
                     "${toolkit}/targets/*/lib/libcudart_static.a")
  set(symbols "")
  foreach(runtime IN LISTS runtimes CUDA_cudart_static_LIBRARY)
    if(EXISTS "${runtime}" AND NOT WIN32) # under MSVC the stubs are only a fallback
      file(STRINGS "${runtime}" symbol LIMIT_COUNT 1 REGEX "^(libcudart_static_|__cudart)[0-9a-f]+$")
      list(APPEND symbols ${symbol})
    endif()
  endforeach()
  _cuda_dyn_ask_for(${name} ${symbols})
endfunction()

# Calls target_COMMAND(... ARGN) for the target that compiles the code and for the one that users link.
# The second does not link the first, which would then have to be installed and exported with it.
function(_cuda_dyn_for_both command name)
  cmake_language(CALL target_${command} ${name}_objects ${ARGN})
  cmake_language(CALL target_${command} ${name} ${ARGN})
endfunction()

# Makes the library `name` from STEM.h and STEM.c, which `cuda-dyn COMMAND OPTIONS` writes.
# `name`_objects compiles them.
function(_cuda_dyn_add_target name stem kind command options depends)
  set(folder "${name}.cuda_dyn")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
  get_target_property(program cuda-dyn::cuda-dyn IMPORTED_LOCATION)
  add_custom_command(
    OUTPUT "${output}/stamp"
    BYPRODUCTS "${output}/${stem}.h" "${output}/${stem}.c"
    COMMAND "${CMAKE_COMMAND}" -E env "CUDNN_PATH=${CUDA_DYN_CUDNN_PATH}" "${program}" ${command}
            -o "${folder}" --depfile "${folder}/inputs.d" ${options}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda-dyn-stamp.cmake"
    DEPENDS "${program}" ${depends}
    DEPFILE "${output}/stamp.d"
    COMMAND_EXPAND_LISTS
    COMMENT "Generating ${stem}.h and ${stem}.c for ${name}"
    VERBATIM)
  add_custom_target(${name}_generate DEPENDS "${output}/stamp")

  add_library(${name}_objects OBJECT "${output}/${stem}.c")
  add_dependencies(${name}_objects ${name}_generate)
  set_target_properties(${name}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
                        C_CLANG_TIDY "" CXX_CLANG_TIDY "")
  # Under LTO an archive's index would lack the stubs.
  if(NOT MSVC)
    target_compile_options(${name}_objects PRIVATE -fno-lto -ffunction-sections -fdata-sections)
  endif()
  if(CMAKE_C_COMPILER_LOADED)
    target_compile_features(${name}_objects PRIVATE c_std_99)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set_source_files_properties("${output}/${stem}.c" PROPERTIES LANGUAGE CXX)
    target_compile_features(${name}_objects PRIVATE cxx_std_11)
  else()
    message(FATAL_ERROR "cuda-dyn needs C or CXX among the project's languages.")
  endif()

  add_library(${name} ${kind} "$<TARGET_OBJECTS:${name}_objects>")
  add_dependencies(${name} ${name}_generate)
  _cuda_dyn_for_both(include_directories ${name} SYSTEM PUBLIC "$<BUILD_INTERFACE:${output}>")
  set_property(TARGET ${name} PROPERTY CUDA_DYN_HEADER "${output}/${stem}.h")
  if(kind STREQUAL "STATIC") # installed as libcuda.a, it would be found for the driver
    set_property(TARGET ${name} PROPERTY OUTPUT_NAME "${PROJECT_NAME}-${name}")
  endif()
endfunction()

# A linker takes an object whole. So where it can, the library `name` gets the members that
# `cuda-dyn archives OPTIONS` makes, in place of cuda_dyn.c's one object. That command takes over the
# compile step, which gives it the project's exact compiler and flags, and runs it when the pair changes.
function(_cuda_dyn_split_into_members name)
  set(language C)
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(language CXX)
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja"
     OR NOT CMAKE_${language}_COMPILER_ID MATCHES "^(GNU|Clang)$"
     OR NOT (CMAKE_SYSTEM_NAME STREQUAL "Linux" OR MINGW))
    return()
  endif()
  get_target_property(program cuda-dyn::cuda-dyn IMPORTED_LOCATION)
  set(launcher "${CMAKE_COMMAND}" -E env "CUDNN_PATH=${CUDA_DYN_CUDNN_PATH}" "AR=\"${CMAKE_AR}\""
      "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda-dyn-members.cmake"
      -- "${program}" archives ${ARGN} --)
  set_target_properties(${name}_objects PROPERTIES ${language}_COMPILER_LAUNCHER "${launcher}"
                        INCLUDE_DIRECTORIES "")
  # A copy comes late on the link line, for static libraries that are named after this one.
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/${name}.cuda_dyn/members$<CONFIG>.a")
  add_custom_command(TARGET ${name} POST_BUILD BYPRODUCTS "${copy}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_OBJECTS:${name}_objects>" "$<TARGET_FILE:${name}>"
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:${name}>" "${copy}")
  target_link_libraries(${name} INTERFACE "$<BUILD_INTERFACE:${copy}>")
endfunction()

function(cuda_dyn_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STANDALONE;PORTABLE;TRACE;SHARED"
    "HEADER;TOOLKIT;ALSO_TOOLKIT;PREFIX"
    "LIBS;REQUIRE;INCLUDE_DIRS;DEFINES;ONLY;EXCLUDE;USED_BY;IGNORE_MACROS;DESCRIBE")
  _cuda_dyn_settle_arguments(HEADER TOOLKIT ALSO_TOOLKIT INCLUDE_DIRS USED_BY DESCRIBE)
  if(NOT arg_PREFIX)
    set(arg_PREFIX cuda)
  endif()
  foreach(choice arg_TOOLKIT CUDA_DYN_TOOLKIT CUDAToolkit_ROOT CMAKE_CUDA_COMPILER_TOOLKIT_ROOT)
    set(toolkit "${${choice}}")
    if(toolkit)
      break()
    endif()
  endforeach()

  set(scan ${arg_HEADER} "--prefix=${arg_PREFIX}")
  list(JOIN arg_LIBS "," libs)
  _cuda_dyn_append(scan --libs ${libs})
  _cuda_dyn_append(scan --include ${arg_INCLUDE_DIRS})
  _cuda_dyn_append(scan --define ${arg_DEFINES})
  _cuda_dyn_append(scan --describe ${arg_DESCRIBE})
  set(probe ${scan})
  _cuda_dyn_append(probe --toolkit ${toolkit})
  _cuda_dyn_probe(${name} ${arg_PREFIX}_dyn ${probe})
  if(toolkit AND NOT arg_TOOLKIT AND NOT CUDA_DYN_TOOLKIT)
    set_property(CACHE CUDA_DYN_TOOLKIT PROPERTY VALUE "${toolkit}")
  endif()

  set(options ${scan})
  _cuda_dyn_append(options --toolkit ${toolkit})
  _cuda_dyn_append(options --also-toolkit ${arg_ALSO_TOOLKIT})
  _cuda_dyn_append(options --require ${arg_REQUIRE})
  _cuda_dyn_append(options --only ${arg_ONLY})
  _cuda_dyn_append(options --exclude ${arg_EXCLUDE})
  _cuda_dyn_append(options --used-by ${arg_USED_BY})
  _cuda_dyn_append(options --ignore-macro ${arg_IGNORE_MACROS})
  if(arg_STANDALONE)
    list(APPEND options --standalone)
    set(toolkit_include_dirs "")
  endif()
  # cuda_dyn_add_kernels fills this, so that a subset holds what its launchers call.
  set(more "$<TARGET_PROPERTY:${name}_generate,CUDA_DYN_MORE_OPTIONS>")
  set(kind STATIC)
  if(arg_SHARED)
    set(kind SHARED)
  endif()
  _cuda_dyn_add_target(${name} ${arg_PREFIX}_dyn ${kind} generate "${options};${more}"
                       "${arg_USED_BY}")

  set(objects ${name}_objects)
  set_target_properties(${objects} PROPERTIES
                        CUDA_DYN_PREFIX "${arg_PREFIX}" CUDA_DYN_TOOLKIT "${toolkit}")
  if(arg_ONLY OR arg_USED_BY)
    set_property(TARGET ${objects} PROPERTY CUDA_DYN_SUBSET ON)
  endif()
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    list(REMOVE_ITEM toolkit_include_dirs "${folder}")
    _cuda_dyn_for_both(include_directories ${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endforeach()
  foreach(folder IN LISTS toolkit_include_dirs)
    _cuda_dyn_for_both(include_directories ${name} SYSTEM PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endforeach()
  _cuda_dyn_for_both(compile_definitions ${name} PUBLIC ${arg_DEFINES})
  string(TOUPPER "${arg_PREFIX}" capitals)
  foreach(switch PORTABLE TRACE SHARED)
    if(arg_${switch})
      target_compile_definitions(${objects} PRIVATE ${capitals}_DYN_${switch})
    endif()
  endforeach()
  if(NOT (arg_SHARED OR arg_PORTABLE OR arg_TRACE OR arg_ONLY OR arg_USED_BY))
    _cuda_dyn_split_into_members(${name} ${options})
  endif()
  if(UNIX)
    target_link_libraries(${name} PUBLIC ${CMAKE_DL_LIBS} -pthread)
  endif()
  if(NOT arg_SHARED)
    _cuda_dyn_ask_for(${name} ${identity})
  endif()
  if(identity MATCHES "_for_cudart_")
    _cuda_dyn_keep_static_runtime(${name} "${toolkit}")
  endif()
endfunction()

# Sets `host_compiler` to the one that CMake's CUDA language would give nvcc, whether or not the
# project enables it. As there, the first run's CUDAHOSTCXX overrules the variable.
function(_cuda_dyn_find_host_compiler)
  set(CUDA_DYN_CUDAHOSTCXX "$ENV{CUDAHOSTCXX}" CACHE STRING "nvcc's host compiler, from CUDAHOSTCXX")
  mark_as_advanced(CUDA_DYN_CUDAHOSTCXX)
  set(compiler "${CMAKE_CUDA_HOST_COMPILER}")
  if(CUDA_DYN_CUDAHOSTCXX AND NOT CMAKE_CUDA_COMPILER_LOADED)
    get_filename_component(compiler "${CUDA_DYN_CUDAHOSTCXX}" PROGRAM)
    if(NOT compiler)
      message(FATAL_ERROR "CUDAHOSTCXX names ${CUDA_DYN_CUDAHOSTCXX}, which is no program. "
                          "Set CUDA_DYN_CUDAHOSTCXX to another, or to nothing.")
    endif()
  endif()
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
  if(flags MATCHES "(^|;)(-ccbin|--compiler-bindir)[=;]([^;]+)")
    set(compiler "${CMAKE_MATCH_3}")
  endif()
  set(host_compiler "${compiler}" PARENT_SCOPE)
endfunction()

function(cuda_dyn_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LOADER;NAME;NAME_PREFIX"
    "SOURCES;ARCH;INCLUDE_DIRS;DEFINES;OPTIONS;NVCC_OPTIONS")
  _cuda_dyn_settle_arguments(SOURCES INCLUDE_DIRS)
  if(NOT arg_SOURCES OR NOT TARGET "${arg_LOADER}_objects")
    message(FATAL_ERROR "cuda_dyn_add_kernels(${name}) needs SOURCES, and as LOADER a target that "
                        "cuda_dyn_add_library has made.")
  endif()
  if(NOT arg_NAME)
    string(MAKE_C_IDENTIFIER "${name}" arg_NAME)
  endif()
  get_target_property(loader ${arg_LOADER}_objects CUDA_DYN_PREFIX)
  get_target_property(toolkit ${arg_LOADER}_objects CUDA_DYN_TOOLKIT)

  set(options ${arg_SOURCES} "--name=${arg_NAME}" "--prefix=${loader}" ${arg_OPTIONS})
  _cuda_dyn_append(options --toolkit ${toolkit})
  _cuda_dyn_append(options --name-prefix ${arg_NAME_PREFIX})
  _cuda_dyn_append(options --arch ${arg_ARCH})
  _cuda_dyn_append(options --define ${arg_DEFINES})
  _cuda_dyn_append(options --include ${arg_INCLUDE_DIRS})
  list(APPEND options -- ${arg_NVCC_OPTIONS})
  if(NOT arg_NVCC_OPTIONS MATCHES "(^|;)(-ccbin|--compiler-bindir)")
    _cuda_dyn_find_host_compiler()
    _cuda_dyn_append(options -ccbin ${host_compiler})
  endif()
  _cuda_dyn_add_target(${name} ${arg_NAME} STATIC kernels "${options}" "")
  _cuda_dyn_for_both(link_libraries ${name} PUBLIC ${arg_LOADER})
  get_target_property(subset ${arg_LOADER}_objects CUDA_DYN_SUBSET)
  if(subset)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}.cuda_dyn/${arg_NAME}")
    set_property(TARGET ${arg_LOADER}_generate APPEND PROPERTY CUDA_DYN_MORE_OPTIONS
                 "--used-by=${stem}.h" "--used-by=${stem}.c")
    add_dependencies(${arg_LOADER}_generate ${name}_generate)
  endif()
  # The header may include those that the kernels' types come from.
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    _cuda_dyn_for_both(include_directories ${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endforeach()
  _cuda_dyn_for_both(compile_definitions ${name} PUBLIC ${arg_DEFINES})
endfunction()

cmake_policy(POP)
