// The least start-up that newlib needs on an emulated Cortex-M. On RISC-V, picolibc has its own.
#include <stdint.h>
#include <stdlib.h>

#ifdef __arm__
extern void _start(void);

static void reset(void) {
#ifdef __ARM_FP
  *(volatile uint32_t *)0xE000ED88 |= 0xF << 20; // CPACR: switch the floating-point unit on.
  __asm__ volatile("dsb\n isb");
#endif
  _start();
}

static void fault(void) { _Exit(2); }

// `_start` soon moves to a stack that the emulator chooses.
static uint64_t first_stack[8];

__attribute__((section(".vectors"))) const struct {
  uint64_t *stack;
  void (*handlers[3])(void);
} vectors = {first_stack + 8, {reset, fault, fault}};
#endif
