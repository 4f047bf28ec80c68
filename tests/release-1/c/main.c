// A C program written against Arclet 0.1.0, with that release's header beside it. It is never edited:
// see ../README.md. It runs in tests/data/format-1, and takes `full` or `int8`: the archive's features.

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "arclet.h"

#define WORDS 8
// How many words of the sentence all the blobs attach rightly. They differ on the hall.
#define AGREED 6
#define GUARD 0x5a

static const char SENTENCE[] = "Dim the red lamp in the hall.";
static const char SPACED[] = "Dim the red lamp in the hall .";
static const char TWO_SENTENCES[] = "Dim the red lamp in the hall. open a door now near the shed!";
static const char *const FORMS[] = {"Dim", "the", "red", "lamp", "in", "the", "hall", "."};
static const char *const TAGS[] = {"VERB", "DET", "ADJ", "NOUN", "ADP", "DET", "NOUN", "PUNCT"};
static const char *const LABELS[] = {"root", "det", "amod", "obj", "case", "det", "nmod:loc", "punct"};
static const size_t HEADS[] = {0, 4, 4, 1, 7, 7, 4, 1};

// Each struct that the library writes, with bytes after it that show if it has outgrown this header.
#define GUARDED(type, name) static struct { type value; unsigned char guard[256]; } name
GUARDED(arclet_model, guarded_model);
GUARDED(arclet_parser, guarded_parser);
GUARDED(arclet_sentence, guarded_sentence);
GUARDED(arclet_word, guarded_word);
GUARDED(arclet_string, guarded_rule);

static arclet_model *const model = &guarded_model.value;
static arclet_parser *const parser = &guarded_parser.value;
static arclet_sentence *const sentence = &guarded_sentence.value;
static arclet_word *const word = &guarded_word.value;
static arclet_string *const rule = &guarded_rule.value;

static uint32_t blob[1 << 14], workspace[1 << 13], heap[1 << 16];

static size_t read_blob(const char *name) {
  FILE *file = fopen(name, "rb");
  assert(file);
  size_t bytes = fread(blob, 1, sizeof blob, file);
  fclose(file);
  return bytes;
}

static void set_up(const char *name, size_t words) {
  assert(arclet_model_open(model, blob, read_blob(name)) == ARCLET_OK);
  size_t workspace_bytes = arclet_workspace_bytes(model, words);
  size_t heap_bytes = arclet_heap_bytes(model, sizeof TWO_SENTENCES);
  assert(workspace_bytes > 0 && workspace_bytes <= sizeof workspace && heap_bytes <= sizeof heap);
  void *lent = heap_bytes ? heap : NULL;
  assert(arclet_parser_init(parser, model, workspace, workspace_bytes, lent, heap_bytes) == ARCLET_OK);
}

static arclet_status parse(const char *text, arclet_input input) {
  return arclet_parse(parser, text, strlen(text), input);
}

static bool equals(arclet_string string, const char *text) {
  return string.bytes == strlen(text) && memcmp(string.start, text, string.bytes) == 0;
}

static bool covers(arclet_span span, size_t start, size_t end) {
  return span.start == start && span.end == end;
}

static void assert_is_the_sentence(void) {
  assert(arclet_get_sentence(parser, sentence) == ARCLET_OK);
  assert(sentence->words == WORDS && !sentence->was_cut);
  uint8_t lowest = 255;
  for (size_t index = 0; index < WORDS; index++) {
    assert(arclet_get_word(parser, index + 1, word) == ARCLET_OK);
    assert(word->id == index + 1 && !word->is_joined);
    assert(equals(word->form, FORMS[index]));
    assert(equals(word->upos, TAGS[index]));
    assert(index >= AGREED || (word->head == HEADS[index] && equals(word->deprel, LABELS[index])));
    if (word->confidence < lowest) lowest = word->confidence;
  }
  assert(sentence->confidence == lowest);
  assert(arclet_get_word(parser, WORDS + 1, word) == ARCLET_NONE);
}

static void parse_whole_and_in_steps(const char *name) {
  set_up(name, 16);
  assert(parse(SENTENCE, ARCLET_LINE) == ARCLET_OK);
  assert_is_the_sentence();

  assert(arclet_start(parser, TWO_SENTENCES, strlen(TWO_SENTENCES), ARCLET_TEXT) == ARCLET_OK);
  assert(arclet_step(parser) == ARCLET_PENDING);
  arclet_status status;
  while ((status = arclet_step(parser)) == ARCLET_PENDING) {}
  assert(status == ARCLET_OK);
  assert_is_the_sentence();
  assert(parse(TWO_SENTENCES + sentence->end, ARCLET_TEXT) == ARCLET_OK);
  assert(arclet_get_word(parser, 1, word) == ARCLET_OK && equals(word->form, "open"));
}

static void parse_known_words(void) {
  set_up("int8.arclet", WORDS);
  assert(parse(SPACED, ARCLET_SPACED) == ARCLET_OK);
  assert_is_the_sentence();

  arclet_token tokens[WORDS];
  for (size_t index = 0; index < WORDS; index++) tokens[index] = (arclet_token){.form = FORMS[index]};
  assert(arclet_start_tokens(parser, tokens, WORDS) == ARCLET_OK && arclet_finish(parser) == ARCLET_OK);
  assert_is_the_sentence();

  tokens[2] = (arclet_token){
      .form = "red", .lemma = "red", .upos = "NOUN", .xpos = "NN", .feats = "Number=Sing", .misc = "_"};
  assert(arclet_start_tokens(parser, tokens, WORDS) == ARCLET_OK && arclet_finish(parser) == ARCLET_OK);
  assert(arclet_get_word(parser, 3, word) == ARCLET_OK && equals(word->upos, "NOUN"));
  assert(covers(word->span, 0, 0) && covers(word->subtree_span, 0, 0));
}

static void match_a_rule(void) {
  set_up("int8.arclet", WORDS);
  assert(parse(SENTENCE, ARCLET_LINE) == ARCLET_OK);
  assert(arclet_next_match(parser, rule) == ARCLET_OK && equals(*rule, "command"));
  assert(arclet_get_capture(parser, "thing", word) == ARCLET_OK);
  assert(word->id == 4 && word->confidence == 129);
  assert(covers(word->span, 12, 16) && covers(word->subtree_span, 4, 28));
  assert(arclet_get_capture(parser, "colour", word) == ARCLET_NONE);
  assert(arclet_next_match(parser, rule) == ARCLET_NONE);
}

static void meet_faults(void) {
  size_t bytes = read_blob("int8.arclet");
  assert(arclet_model_open(model, NULL, bytes) == ARCLET_NULL);
  assert(arclet_model_open(model, blob + 1, bytes) == ARCLET_NOT_A_BLOB);
  assert(arclet_model_open(model, blob, bytes - 1) == ARCLET_TRUNCATED);
  blob[250] ^= 1;
  assert(arclet_model_open(model, blob, bytes) == ARCLET_CORRUPT);
  assert(arclet_workspace_bytes(model, WORDS) == 0);
  assert(arclet_parser_init(parser, model, workspace, sizeof workspace, NULL, 0) == ARCLET_NOT_READY);

  set_up("int8.arclet", 4);
  assert(parse(SPACED, ARCLET_SPACED) == ARCLET_TOO_MANY_WORDS);
  assert(parse("\xff", ARCLET_LINE) == ARCLET_NOT_UTF8);
  assert(arclet_parse(parser, "a", 1, -1) == ARCLET_BAD_ARGUMENT);
  assert(parse(SENTENCE, ARCLET_TEXT) == ARCLET_OK);
  assert(arclet_get_sentence(parser, sentence) == ARCLET_OK && sentence->was_cut);

  static char long_word[1 << 20];
  memset(long_word, 'x', sizeof long_word - 1);
  arclet_token token = {.form = long_word};
  assert(arclet_start_tokens(parser, &token, 1) == ARCLET_OK && arclet_finish(parser) == ARCLET_TOO_LONG);
  assert(arclet_parser_init(parser, model, workspace, 4, NULL, 0) == ARCLET_WORKSPACE_TOO_SMALL);
  assert(arclet_parser_init(parser, model, (char *)workspace + 1, 8192, NULL, 0) == ARCLET_MISALIGNED);
}

static void lack_a_heap(void) {
  set_up("biaffine.arclet", WORDS);
  assert(arclet_parser_init(parser, model, workspace, sizeof workspace, heap, 4) == ARCLET_OK);
  assert(parse(SENTENCE, ARCLET_LINE) == ARCLET_HEAP_TOO_SMALL);
}

static void explain_each_status(void) {
  const arclet_status all[] = {
      ARCLET_OK, ARCLET_PENDING, ARCLET_NONE, ARCLET_NULL, ARCLET_MISALIGNED, ARCLET_NOT_READY,
      ARCLET_BAD_ARGUMENT, ARCLET_NOT_UTF8, ARCLET_NOT_A_BLOB, ARCLET_TRUNCATED, ARCLET_CORRUPT,
      ARCLET_NEWER_FORMAT, ARCLET_UNSUPPORTED, ARCLET_WORKSPACE_TOO_SMALL, ARCLET_HEAP_TOO_SMALL,
      ARCLET_TOO_MANY_WORDS, ARCLET_TOO_LONG, ARCLET_NEEDS_TAGS, ARCLET_TOO_MANY_STEPS};
  const char *unknown = arclet_status_text(-1);
  for (size_t index = 0; index < sizeof all / sizeof *all; index++) {
    const char *text = arclet_status_text(all[index]);
    assert(*text && strcmp(text, unknown) != 0);
  }
}

int main(int count, char **arguments) {
  assert(count == 2);
  unsigned char *guards[] = {guarded_model.guard, guarded_parser.guard, guarded_sentence.guard,
                             guarded_word.guard, guarded_rule.guard};
  const size_t guard_count = sizeof guards / sizeof *guards;
  for (size_t index = 0; index < guard_count; index++) memset(guards[index], GUARD, sizeof guarded_word.guard);

  parse_whole_and_in_steps("int8.arclet");
  parse_whole_and_in_steps("eager-int4.arclet");
  parse_known_words();
  match_a_rule();
  meet_faults();
  explain_each_status();
  if (strcmp(arguments[1], "full") == 0) {
    parse_whole_and_in_steps("f16.arclet");
    parse_whole_and_in_steps("swap-lookups.arclet");
    parse_whole_and_in_steps("biaffine.arclet");
    parse_whole_and_in_steps("joint.arclet");
    lack_a_heap();
  } else {
    assert(arclet_model_open(model, blob, read_blob("biaffine.arclet")) == ARCLET_UNSUPPORTED);
  }

  for (size_t index = 0; index < guard_count; index++) {
    for (size_t byte = 0; byte < sizeof guarded_word.guard; byte++) assert(guards[index][byte] == GUARD);
  }
  return 0;
}
