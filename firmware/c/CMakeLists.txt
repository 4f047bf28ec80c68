# add_subdirectory() this folder, and link the target `arclet`. docs/c.md is the manual.
cmake_minimum_required(VERSION 3.16)

set(ARCLET_TARGET "" CACHE STRING "Rust's name for the processor; empty to work it out from the C compiler's flags")
set(ARCLET_FEATURES "int8,actions" CACHE STRING "Any of int8, f16, lookups, alloc, morphology and actions, with commas; or full")
set(ARCLET_ARCHIVE "" CACHE FILEPATH "An archive that is built already. Without one, cargo builds it")

add_library(arclet INTERFACE)
target_include_directories(arclet INTERFACE ${CMAKE_CURRENT_LIST_DIR}/include)

# Some projects give their processor's flags to the firmware's target alone. So once every target is
# defined, the probe takes the flags of the first that links Arclet.
function(arclet_find_flags folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    get_target_property(is_found arclet_probe ARCLET_HAS_FLAGS)
    if(NOT is_found AND NOT type STREQUAL "INTERFACE_LIBRARY" AND "arclet" IN_LIST libraries)
      target_compile_options(arclet_probe BEFORE PRIVATE "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
      set_target_properties(arclet_probe PROPERTIES ARCLET_HAS_FLAGS TRUE)
    endif()
  endforeach()
  get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    arclet_find_flags("${inner}")
  endforeach()
endfunction()

if(NOT ARCLET_ARCHIVE)
  enable_language(C)
  add_library(arclet_probe OBJECT cmake/probe.c)
  set_target_properties(arclet_probe PROPERTIES INTERPROCEDURAL_OPTIMIZATION FALSE)
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    # An object that waits for link-time optimisation would hide the probe's text.
    set_source_files_properties(cmake/probe.c PROPERTIES COMPILE_OPTIONS -fno-lto)
  endif()
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL arclet_find_flags "${CMAKE_SOURCE_DIR}")
  endif()

  set(ARCLET_ARCHIVE ${CMAKE_CURRENT_BINARY_DIR}/libarclet.a)
  add_custom_target(arclet_archive
    COMMAND ${CMAKE_COMMAND} -DPROBE=$<TARGET_OBJECTS:arclet_probe> -DIS_CROSS=${CMAKE_CROSSCOMPILING}
            -DCHOSEN_TARGET=${ARCLET_TARGET} -DFEATURES=${ARCLET_FEATURES}
            -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/cargo -DOUTPUT=${ARCLET_ARCHIVE}
            -P ${CMAKE_CURRENT_LIST_DIR}/cmake/build.cmake
    BYPRODUCTS ${ARCLET_ARCHIVE}
    USES_TERMINAL VERBATIM)
  add_dependencies(arclet_archive arclet_probe)
  add_dependencies(arclet arclet_archive)
endif()

target_link_libraries(arclet INTERFACE ${ARCLET_ARCHIVE})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_libraries(arclet INTERFACE pthread dl m)
endif()
