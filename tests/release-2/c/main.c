// A C program written against Arclet's second release, with that release's header beside it. It is
// never edited: see ../README.md. It runs in tests/data/format-1-sections.

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "../../data/format-1-sections/names.h"
#include "arclet.h"

#define GUARD 0x5a

static const char DIM[] = "Please dim the lamps to 12.5%. Dr. Who didn't open doors :)";
static const char TIMER[] = "set a timer for two minutes";

// Each struct that the library writes, with bytes after it that show if it has outgrown this header.
#define GUARDED(type, name) static struct { type value; unsigned char guard[256]; } name
GUARDED(arclet_actions, actions);
GUARDED(arclet_action, action);
GUARDED(arclet_slot, slot);

static arclet_model model;
static arclet_parser parser;
static uint32_t blob[1 << 14], workspace[ARCLET_WORKSPACE_BYTES(32) / 4 + 1], ram[1 << 11];

static uint32_t crc32(const uint8_t *start, size_t bytes) {
  uint32_t crc = ~0u;
  for (size_t bit = 0; bit < 8 * bytes; bit++) {
    if (bit % 8 == 0) crc ^= start[bit / 8];
    crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

static bool is(arclet_string string, const char *expected) {
  return string.bytes == strlen(expected) && memcmp(string.start, expected, string.bytes) == 0;
}

static void set_up(void) {
  FILE *file = fopen("blob.arclet", "rb");
  assert(file);
  size_t bytes = fread(blob, 1, sizeof blob, file);
  fclose(file);
  assert(arclet_model_open_with(&model, blob, bytes, crc32) == ARCLET_OK);
  assert(arclet_copy_weights(&model, ram, sizeof ram) == ARCLET_OK);
  assert(arclet_parser_init(&parser, &model, workspace, sizeof workspace, NULL, 0) == ARCLET_OK);
}

static void find_first_action(const char *text) {
  assert(arclet_parse(&parser, text, strlen(text), ARCLET_LINE) == ARCLET_OK);
  assert(arclet_actions_start(&actions.value, &parser) == ARCLET_OK);
  while (arclet_actions_step(&actions.value) == ARCLET_PENDING) continue;
  assert(arclet_next_action(&actions.value, &action.value) == ARCLET_OK);
}

static void dim_the_lamps(void) {
  find_first_action(DIM);
  assert(action.value.id == ACTION_LEVEL && is(action.value.name, "level") && action.value.confidence > 0);

  assert(arclet_get_slot(&actions.value, SLOT_WHICH, &slot.value) == ARCLET_OK);
  assert(!slot.value.is_number && slot.value.entry_id == ENTRY_LAMP && is(slot.value.entry, "lamp"));
  assert(is(slot.value.text, "lamps") && slot.value.span.start == 15 && slot.value.span.end == 20);
  assert(slot.value.first_word == 4 && slot.value.last_word == 4);
  assert(arclet_get_slot(&actions.value, SLOT_SECONDS, &slot.value) == ARCLET_NONE);

  char buffer[16];
  assert(arclet_get_lemma(&parser, 4, buffer, sizeof buffer) == ARCLET_OK && strcmp(buffer, "lamp") == 0);
  assert(arclet_get_features(&parser, 4, buffer, sizeof buffer) == ARCLET_OK && strcmp(buffer, "Number=Plur") == 0);
  assert(arclet_get_lemma(&parser, 4, buffer, 2) == ARCLET_TOO_LONG);
}

static void set_a_timer(void) {
  find_first_action(TIMER);
  assert(action.value.id == ACTION_TIMER);
  assert(arclet_get_slot(&actions.value, SLOT_SECONDS, &slot.value) == ARCLET_OK);
  assert(slot.value.is_number && slot.value.whole == 120 && slot.value.thousandths == 120000);
  assert(arclet_next_action(&actions.value, &action.value) == ARCLET_NONE);
}

int main(void) {
  unsigned char *guards[] = {actions.guard, action.guard, slot.guard};
  const size_t guard_count = sizeof guards / sizeof *guards;
  for (size_t index = 0; index < guard_count; index++) memset(guards[index], GUARD, sizeof slot.guard);

  set_up();
  dim_the_lamps();
  set_a_timer();

  for (size_t index = 0; index < guard_count; index++) {
    for (size_t byte = 0; byte < sizeof slot.guard; byte++) assert(guards[index][byte] == GUARD);
  }
  return 0;
}
