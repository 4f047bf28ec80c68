# add_subdirectory() this folder, and link the target `arclet`. docs/c.md is the manual.
cmake_minimum_required(VERSION 3.16)

set(ARCLET_TARGET "" CACHE STRING "Rust's name for the processor, such as thumbv7em-none-eabihf; empty for the host")
set(ARCLET_FEATURES "int8" CACHE STRING "Any of int8, f16, lookups, alloc, morphology, actions and helium, with commas; or full")
set(ARCLET_ARCHIVE "" CACHE FILEPATH "An archive that is built already. Without one, cargo builds it")

add_library(arclet INTERFACE)
target_include_directories(arclet INTERFACE ${CMAKE_CURRENT_LIST_DIR}/include)

if(NOT ARCLET_ARCHIVE)
  set(ARCLET_ARCHIVE ${CMAKE_CURRENT_BINARY_DIR}/cargo/${ARCLET_TARGET}/release/libarclet.a)
  if(ARCLET_TARGET)
    set(target_flag --target ${ARCLET_TARGET})
  endif()
  add_custom_target(arclet_archive
    COMMAND cargo build --release --manifest-path ${CMAKE_CURRENT_LIST_DIR}/Cargo.toml ${target_flag}
            --target-dir ${CMAKE_CURRENT_BINARY_DIR}/cargo --no-default-features --features ${ARCLET_FEATURES}
    BYPRODUCTS ${ARCLET_ARCHIVE}
    USES_TERMINAL)
  add_dependencies(arclet arclet_archive)
endif()

target_link_libraries(arclet INTERFACE ${ARCLET_ARCHIVE})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_libraries(arclet INTERFACE pthread dl m)
endif()
