// The least start-up that newlib needs on an emulated Cortex-M4.
#include <stdint.h>
#include <stdlib.h>

extern void _start(void);

static void reset(void) {
  *(volatile uint32_t *)0xE000ED88 |= 0xF << 20; // CPACR: switch the floating-point unit on.
  __asm__ volatile("dsb\n isb");
  _start();
}

static void fault(void) { _Exit(2); }

__attribute__((section(".vectors"))) void (*const vectors[])(void) = {(void (*)(void))0x20400000, reset, fault, fault};
