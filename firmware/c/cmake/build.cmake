# Has cargo build the library for the processor that PROBE was compiled for. CMakeLists.txt runs this.
cmake_minimum_required(VERSION 3.16)

file(STRINGS "${PROBE}" line REGEX "ARCLET target=.* end")
if(NOT line MATCHES "target=([^ ]*) kernel=([^ ]*) end")
  message(FATAL_ERROR "Arclet cannot read the processor from ${PROBE}")
endif()
set(target "${CMAKE_MATCH_1}")
set(kernel "${CMAKE_MATCH_2}")
if(CHOSEN_TARGET AND NOT CHOSEN_TARGET STREQUAL target)
  set(target "${CHOSEN_TARGET}")
  set(kernel "")
elseif(NOT target AND IS_CROSS)
  message(FATAL_ERROR "Arclet does not know this processor. Give the C compiler its -mcpu or -march, "
                      "or set ARCLET_TARGET to Rust's name for it")
endif()
if(target)
  set(target_flag --target ${target})
  message(STATUS "Arclet: building for ${target} ${kernel}")
endif()

function(cargo remedy subcommand)
  execute_process(COMMAND cargo ${subcommand} --target-dir "${FOLDER}" ${ARGN} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "cargo failed (${status}). ${remedy}")
  endif()
endfunction()

set(library "${CMAKE_CURRENT_LIST_DIR}/..")
cargo("If its target is missing, run: rustup target add ${target}"
      build --release --manifest-path "${library}/Cargo.toml" ${target_flag}
      --no-default-features --features "${FEATURES},${kernel}")
# The host is named, because the user's cargo may be set to build for a chip.
cargo("" run --quiet --target host-tuple --manifest-path "${library}/../../tools/c-archive/Cargo.toml"
      -- "${FOLDER}/${target}/release/libarclet.a" "${OUTPUT}.new")

# Only a changed archive is replaced, so that the firmware is not linked again for nothing.
execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${OUTPUT}.new" "${OUTPUT}")
