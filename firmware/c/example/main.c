// From text to actions, with the rules of examples/home.rules.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arclet.h"
#include NAMES

// The blob, in flash.
__asm__(".pushsection .rodata\n .balign 4\n blob: .incbin \"" MODEL "\"\n blob_end:\n .popsection");
extern const uint8_t blob[] __asm__("blob"), blob_end[] __asm__("blob_end");

static arclet_model model;
static arclet_parser parser;
static arclet_actions actions;
#define MAX_WORDS 64
static uint32_t workspace[(ARCLET_WORKSPACE_BYTES(MAX_WORDS) + 3) / 4];

static void check(arclet_status status) {
  if (status != ARCLET_OK) {
    printf("error: %s\n", arclet_status_text(status));
    exit(1);
  }
}

// This is where a product would drive its lamp. It compares numbers, and no strings.
static void act(const arclet_action *action) {
  arclet_slot slot;
  bool is_bedroom = arclet_get_slot(&actions, SLOT_PLACE, &slot) == ARCLET_OK && slot.entry_id == ENTRY_BEDROOM;
  switch (action->id) {
    case ACTION_LIGHT_SET:
      if (arclet_get_slot(&actions, SLOT_LEVEL, &slot) == ARCLET_OK)
        printf("%s to %d%%\n", is_bedroom ? "bedroom lamp" : "lamp", (int)slot.whole);
      break;
    case ACTION_TIMER_START:
      check(arclet_get_slot(&actions, SLOT_SECONDS, &slot));
      printf("timer for %d s\n", (int)slot.whole);
      break;
    default:
      printf("%.*s\n", (int)action->name.bytes, action->name.start);
  }
}

int main(void) {
  const char *text = TEXT;
  check(arclet_model_open(&model, blob, blob_end - blob));
  // Only biaffine and joint models need a heap.
  size_t heap_bytes = arclet_heap_bytes(&model, MAX_WORDS);
  void *heap = heap_bytes > 0 ? malloc(heap_bytes) : NULL;
  check(arclet_parser_init(&parser, &model, workspace, sizeof workspace, heap, heap_bytes));

  check(arclet_start(&parser, text, strlen(text), ARCLET_LINE));
  arclet_status status;
  while ((status = arclet_step(&parser)) == ARCLET_PENDING) {
    // Feed the watchdog here.
  }
  check(status);

  check(arclet_actions_start(&actions, &parser));
  arclet_action action;
  while ((status = arclet_next_action(&actions, &action)) != ARCLET_NONE) {
    check(status);
    act(&action);
  }
  return 0;
}
