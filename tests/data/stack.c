// With -Wl,--wrap=main, prints how much stack the program's own main took.
#include <stdint.h>
#include <stdio.h>

#define WORDS 2048
#define PAINT 0xc5c5c5c5

int __real_main(void);

int __wrap_main(void) {
  volatile uint32_t *top = __builtin_frame_address(0), *word = top - WORDS;
  // This function's own frame is left alone.
  for (int index = 0; index < WORDS - 32; index++) word[index] = PAINT;
  int status = __real_main();
  while (*word == PAINT) word++;
  printf("stack %d\n", (int)(top - word) * 4);
  return status;
}
