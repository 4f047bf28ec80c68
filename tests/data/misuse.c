// Each misuse of the C library is a status. Takes the paths of the golden blobs, and then of `en` with
// home.rules.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arclet.h"
#include "home.h"

static uint32_t blob[1 << 18], workspace[2][4096], heap[8192];
static arclet_model model;
static arclet_parser parser, other;
static int lemmas_seen;

// A bit at a time, as a CRC unit works.
static uint32_t crc32(const uint8_t *start, size_t bytes) {
  uint32_t sum = UINT32_MAX;
  for (size_t bit = 0; bit < 8 * bytes; bit++) sum = sum >> 1 ^ ((sum ^ start[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
  return ~sum;
}

static uint32_t wrong_crc32(const uint8_t *start, size_t bytes) { return ~crc32(start, bytes); }

static void misuse(size_t bytes) {
  arclet_word word, theirs;
  arclet_sentence sentence;

  assert(arclet_model_open(NULL, blob, bytes) == ARCLET_NULL);
  assert(arclet_model_open(&model, NULL, bytes) == ARCLET_NULL);
  assert(arclet_model_open((arclet_model *)((char *)heap + 1), blob, bytes) == ARCLET_MISALIGNED);
  assert(arclet_model_open(&model, blob, bytes - 1) == ARCLET_TRUNCATED);
  assert(arclet_model_open(&model, blob + 1, bytes) == ARCLET_NOT_A_BLOB);
  assert(arclet_workspace_bytes(&model, 4) == 0);
  assert(arclet_parser_init(&parser, &model, workspace, sizeof workspace, NULL, 0) == ARCLET_NOT_READY);
  assert(arclet_model_open_with(&model, blob, bytes, NULL) == ARCLET_NULL);
  assert(arclet_model_open_with(&model, blob, bytes, wrong_crc32) == ARCLET_CORRUPT);
  assert(arclet_model_open_with(&model, blob, bytes, crc32) == ARCLET_OK);
  assert(arclet_model_open(&model, blob, bytes) == ARCLET_OK);

  size_t four = arclet_workspace_bytes(&model, 4);
  assert(arclet_step(&parser) == ARCLET_NOT_READY);
  assert(arclet_parser_init(&parser, &model, NULL, four, NULL, 0) == ARCLET_NULL);
  assert(arclet_parser_init(&parser, &model, workspace, four, NULL, 8) == ARCLET_NULL);
  assert(arclet_parser_init(&parser, &model, (char *)workspace + 2, four, NULL, 0) == ARCLET_MISALIGNED);
  assert(arclet_parser_init(&parser, &model, workspace, arclet_workspace_bytes(&model, 1) - 1, NULL, 0) == ARCLET_WORKSPACE_TOO_SMALL);
  size_t needed = arclet_heap_bytes(&model, 4);
  if (needed > 0) {
    assert(arclet_parser_init(&parser, &model, workspace, four, heap, needed - 4) == ARCLET_OK);
    assert(arclet_parse(&parser, "a b c d", 7, ARCLET_SPACED) == ARCLET_HEAP_TOO_SMALL);
  }
  assert(arclet_parser_init(&parser, &model, workspace[0], four, heap, needed) == ARCLET_OK);
  assert(arclet_get_word(&parser, 1, &word) == ARCLET_NOT_READY);
  assert(arclet_parse(&parser, NULL, 1, ARCLET_LINE) == ARCLET_NULL);
  assert(arclet_parse(&parser, "\xff", 1, ARCLET_LINE) == ARCLET_NOT_UTF8);
  assert(arclet_parse(&parser, "a", 1, 7) == ARCLET_BAD_ARGUMENT);
  assert(arclet_parse(&parser, "a b c d e", 9, ARCLET_SPACED) == ARCLET_TOO_MANY_WORDS);
  assert(arclet_get_sentence(&parser, &sentence) == ARCLET_NOT_READY);
  other = parser;
  assert(arclet_parse(&other, "a", 1, ARCLET_LINE) == ARCLET_NOT_READY);

  // Two parsers share the model, and take turns.
  arclet_token tokens[] = {{.form = "a"}, {.form = "b"}, {.form = "c"}, {.form = "d"}};
  assert(arclet_parser_init(&other, &model, workspace[1], four, heap + 4096, needed) == ARCLET_OK);
  assert(arclet_start(&parser, "a b c d", 7, ARCLET_SPACED) == ARCLET_OK);
  assert(arclet_start_tokens(&other, tokens, SIZE_MAX) == ARCLET_BAD_ARGUMENT);
  assert(arclet_start_tokens(&other, tokens, 4) == ARCLET_OK);
  while (arclet_step(&parser) == ARCLET_PENDING) arclet_step(&other);
  assert(arclet_finish(&other) == ARCLET_OK);
  assert(arclet_get_sentence(&parser, &sentence) == ARCLET_OK && sentence.words == 4);
  for (size_t id = 1; id <= 4; id++) {
    assert(arclet_get_word(&parser, id, &word) == ARCLET_OK && arclet_get_word(&other, id, &theirs) == ARCLET_OK);
    assert(word.head == theirs.head && word.deprel.start == theirs.deprel.start && word.span.start == 2 * (id - 1));
  }
  char buffer[8] = "x";
  assert(arclet_get_lemma(&parser, 5, buffer, sizeof buffer) == ARCLET_NONE && buffer[0] == 0);
  assert(arclet_get_features(&parser, 1, NULL, 8) == ARCLET_NULL);
  assert(arclet_get_word(&parser, 5, &word) == ARCLET_NONE);
  assert(arclet_get_word(&parser, 1, NULL) == ARCLET_NULL);
  assert(arclet_get_capture(&parser, "x", &word) == ARCLET_NOT_READY);
  assert(strcmp(arclet_status_text(ARCLET_NULL), "a pointer is null") == 0);
}

static void misuse_actions(void) {
  arclet_actions *actions = calloc(1, sizeof *actions);
  arclet_action action;
  arclet_slot slot;
  const char *text = "set the Lounge lamp to 20.5%";

  assert(arclet_next_action(actions, &action) == ARCLET_NOT_READY);
  assert(arclet_parser_init(&parser, &model, workspace, sizeof workspace, NULL, 0) == ARCLET_OK);
  assert(arclet_actions_start(actions, &parser) == ARCLET_NOT_READY);
  assert(arclet_parse(&parser, text, strlen(text), ARCLET_LINE) == ARCLET_OK);
  assert(arclet_actions_start(NULL, &parser) == ARCLET_NULL && arclet_actions_start(actions, NULL) == ARCLET_NULL);
  assert(arclet_actions_start(actions, &parser) == ARCLET_OK);
  assert(arclet_get_slot(actions, SLOT_LEVEL, &slot) == ARCLET_NOT_READY);
  while (arclet_actions_step(actions) == ARCLET_PENDING) {}
  assert(arclet_next_action(actions, NULL) == ARCLET_NULL);
  assert(arclet_next_action(actions, &action) == ARCLET_OK && action.id == ACTION_LIGHT_SET);
  assert(arclet_get_slot(actions, SLOT_LEVEL, &slot) == ARCLET_OK && slot.thousandths == 20500 && slot.whole == 20);
  assert(arclet_get_slot(actions, SLOT_PLACE, &slot) == ARCLET_OK && slot.entry_id == ENTRY_LIVING_ROOM);
  assert(!slot.is_number && slot.text.start == text + 8 && slot.text.bytes == 6);
  assert(arclet_get_slot(actions, SLOT_TIME, &slot) == ARCLET_NONE);

  // The search does not outlive its sentence.
  assert(arclet_parse(&parser, "mute", 4, ARCLET_LINE) == ARCLET_OK);
  assert(arclet_get_slot(actions, SLOT_LEVEL, &slot) == ARCLET_NOT_READY);
  assert(arclet_next_action(actions, &action) == ARCLET_NOT_READY);
  free(actions);
}

static void *copy_of(const void *source, size_t bytes) {
  return memcpy(malloc(bytes), source, bytes);
}

// Parses and matches with each piece of memory in a block of its exact size, and with none of it
// cleared, so that a memory checker sees any access beyond one, and any use of what was never written.
static void parse_in_exact_memory(size_t bytes, const char *sentence, arclet_input input, size_t words) {
  size_t text_bytes = strlen(sentence);
  char *text = copy_of(sentence, text_bytes);
  void *exact_blob = copy_of(blob, bytes);
  arclet_model *exact_model = malloc(sizeof *exact_model);
  assert(arclet_model_open(exact_model, exact_blob, bytes) == ARCLET_OK);

  // Room for only some of the weights, at an odd address.
  char *ram = malloc(3001);
  assert(arclet_copy_weights(exact_model, NULL, 8) == ARCLET_NULL);
  assert(arclet_copy_weights(exact_model, ram + 1, 3000) == ARCLET_OK);

  size_t workspace_bytes = arclet_workspace_bytes(exact_model, words);
  // A joint model counts characters, of which there are no more than bytes.
  size_t heap_bytes = arclet_heap_bytes(exact_model, text_bytes);
  void *exact_workspace = malloc(workspace_bytes);
  void *exact_heap = malloc(heap_bytes);
  arclet_parser *exact_parser = malloc(sizeof *exact_parser);
  assert(arclet_parser_init(exact_parser, exact_model, exact_workspace, workspace_bytes, exact_heap, heap_bytes) == ARCLET_OK);
  assert(arclet_parse(exact_parser, text, text_bytes, input) == ARCLET_OK);

  arclet_word word;
  size_t roots = 0;
  for (size_t id = 1; arclet_get_word(exact_parser, id, &word) == ARCLET_OK; id++) roots += word.head == 0;
  assert(roots == 1);
  // Only the shipped model has lemmas and features.
  char *five = malloc(5), features[64];
  if (words == 1 && arclet_get_features(exact_parser, 1, features, sizeof features) != ARCLET_NONE) {
    assert(strcmp(features, "Mood=Imp|VerbForm=Fin") == 0);
    assert(arclet_get_lemma(exact_parser, 1, five, 4) == ARCLET_TOO_LONG && five[0] == 0);
    assert(arclet_get_lemma(exact_parser, 1, five, 5) == ARCLET_OK && strcmp(five, "stop") == 0);
    lemmas_seen++;
  }
  free(five);
  arclet_string rule;
  while (arclet_next_match(exact_parser, &rule) == ARCLET_OK) {
    assert(arclet_get_capture(exact_parser, "thing", &word) == ARCLET_OK);
  }

  void *blocks[] = {text, ram, exact_blob, exact_model, exact_workspace, exact_heap, exact_parser};
  for (size_t index = 0; index < sizeof blocks / sizeof *blocks; index++) free(blocks[index]);
}

int main(int count, char **arguments) {
  assert(count > 1);
  for (int index = 1; index < count; index++) {
    FILE *file = fopen(arguments[index], "rb");
    assert(file);
    size_t bytes = fread(blob, 1, sizeof blob, file);
    fclose(file);

    memset(&parser, 0, sizeof parser);
    misuse(bytes);
    parse_in_exact_memory(bytes, "stop", ARCLET_SPACED, 1);
    // The other sentences are cut as the golden models cut them.
    if (lemmas_seen > 0) continue;
    parse_in_exact_memory(bytes, "dim the red lamp in the hall .", ARCLET_SPACED, 8);
    parse_in_exact_memory(bytes, "Open a door now near the shed! Stop", ARCLET_TEXT, 5);
    parse_in_exact_memory(bytes, "the \xe7\x81\xaf isn't 10%?", ARCLET_LINE, 16);
  }
  assert(lemmas_seen == 1);
  misuse_actions();
  return 0;
}
