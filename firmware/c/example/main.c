// From text to a matched command.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arclet.h"

// The blob, in flash.
__asm__(".pushsection .rodata\n .balign 4\n blob: .incbin \"" MODEL "\"\n blob_end:\n .popsection");
extern const uint8_t blob[] __asm__("blob"), blob_end[] __asm__("blob_end");

static arclet_model model;
static arclet_parser parser;
// `arclet inspect` gives both sizes. Only biaffine and joint models need the heap.
static uint32_t workspace[16384 / 4], heap[65536 / 4];

static void check(arclet_status status) {
  if (status != ARCLET_OK) {
    printf("error: %s\n", arclet_status_text(status));
    exit(1);
  }
}

int main(void) {
  const char *text = TEXT, *names[] = {"action", "thing", "place", "value"};
  check(arclet_model_open(&model, blob, blob_end - blob));
  check(arclet_parser_init(&parser, &model, workspace, sizeof workspace, heap, sizeof heap));

  check(arclet_start(&parser, text, strlen(text), ARCLET_LINE));
  arclet_status status;
  while ((status = arclet_step(&parser)) == ARCLET_PENDING) {
    // Feed the watchdog here.
  }
  check(status);

  arclet_string rule;
  while ((status = arclet_next_match(&parser, &rule)) != ARCLET_NONE) {
    check(status);
    printf("%.*s", (int)rule.bytes, rule.start);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
      arclet_word word;
      if (arclet_get_capture(&parser, names[i], &word) == ARCLET_OK)
        printf(" %s=%.*s", names[i], (int)word.form.bytes, word.form.start);
    }
    printf("\n");
  }
  return 0;
}
