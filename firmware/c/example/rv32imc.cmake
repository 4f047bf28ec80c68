# For QEMU's RISC-V machine `virt`, with picolibc. Output goes to the host by semihosting.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-march=rv32imc -mabi=ilp32 --specs=picolibc.specs -Os -Wall -Wextra -Werror")
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT
       --oslib=semihost --crt0=semihost
       -Wl,--defsym=__flash=0x80000000,--defsym=__flash_size=0x400000
       -Wl,--defsym=__ram=0x80400000,--defsym=__ram_size=0x100000,--defsym=__stack_size=0x4000)
