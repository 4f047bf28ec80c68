// Compiled with the firmware's own flags, this spells out what cargo must build to suit them. The macros
// are those of the Arm C Language Extensions and of the RISC-V C API.

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#  ifdef __ARM_PCS_VFP
#    define ABI "-none-eabihf"
#  else
#    define ABI "-none-eabi"
#  endif
#  if __ARM_ARCH == 6
#    define TARGET "thumbv6m" ABI
#  elif __ARM_ARCH == 7 && defined(__ARM_FEATURE_DSP)
#    define TARGET "thumbv7em" ABI
#  elif __ARM_ARCH == 7
#    define TARGET "thumbv7m" ABI
#  elif __ARM_ARCH_ISA_THUMB == 1
#    define TARGET "thumbv8m.base" ABI
#  else
#    define TARGET "thumbv8m.main" ABI
#    if defined(__ARM_FEATURE_MVE)
#      define KERNEL "helium"
#    elif defined(__ARM_FEATURE_DSP)
#      define KERNEL "dsp"
#    else
#      define KERNEL "no-dsp"
#    endif
#  endif
#elif defined(__riscv) && __riscv_xlen == 32 && !defined(__riscv_32e)
#  if defined(__riscv_float_abi_single)
#    define TARGET "riscv32imafc-unknown-none-elf"
#  elif defined(__riscv_float_abi_soft) && defined(__riscv_mul) && defined(__riscv_compressed)
#    define TARGET "riscv32imc-unknown-none-elf"
#  elif defined(__riscv_float_abi_soft) && defined(__riscv_mul)
#    define TARGET "riscv32im-unknown-none-elf"
#  elif defined(__riscv_float_abi_soft)
#    define TARGET "riscv32i-unknown-none-elf"
#  endif
#endif

#ifndef TARGET
#  define TARGET ""
#endif
#ifndef KERNEL
#  define KERNEL ""
#endif

extern const char arclet_probe[];
const char arclet_probe[] = "\nARCLET target=" TARGET " kernel=" KERNEL " end\n";
