# For QEMU's mps2-an386, which has memory at address 0. Output goes to the host by semihosting.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mfloat-abi=hard -Os -Wall -Wextra -Werror")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "--specs=rdimon.specs -Wl,--gc-sections,-z,noexecstack,--section-start=.vectors=0,--undefined=vectors")
