// Arclet, a dependency parser for microcontrollers. docs/c.md is the manual.
// `cargo xtask c-library` generates this file.
//
// The caller owns all memory. While a model or a parser is in use, it must stay where it is, the blob,
// text and tokens that it was given must stay unchanged, and nothing else may touch its workspace or
// its heap. Any number of parsers may share a model; each is for one thread at a time. After opening a
// model again, set each of its parsers up again.

#ifndef ARCLET_H
#define ARCLET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went. Later releases may add codes.
enum arclet_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  ARCLET_OK = 0,
  ARCLET_PENDING = 1,
  ARCLET_NONE = 2,
  ARCLET_NULL = 3,
  ARCLET_MISALIGNED = 4,
  ARCLET_NOT_READY = 5,
  ARCLET_BAD_ARGUMENT = 6,
  ARCLET_NOT_UTF8 = 7,
  ARCLET_NOT_A_BLOB = 8,
  ARCLET_TRUNCATED = 9,
  ARCLET_CORRUPT = 10,
  ARCLET_NEWER_FORMAT = 11,
  ARCLET_UNSUPPORTED = 12,
  ARCLET_WORKSPACE_TOO_SMALL = 13,
  ARCLET_HEAP_TOO_SMALL = 14,
  ARCLET_TOO_MANY_WORDS = 15,
  ARCLET_TOO_LONG = 16,
  ARCLET_NEEDS_TAGS = 17,
  ARCLET_TOO_MANY_STEPS = 18,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum arclet_status arclet_status;
#else
typedef int32_t arclet_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a text is.
enum arclet_input
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Raw text that is one sentence.
  ARCLET_LINE = 0,
  // Running text, of which the first sentence is parsed.
  ARCLET_TEXT = 1,
  // One sentence, with white space between all its words.
  ARCLET_SPACED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum arclet_input arclet_input;
#else
typedef int32_t arclet_input;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A search for the actions of one sentence. Only an archive with the feature `actions` has the
// functions that take one.
typedef struct arclet_actions {
  uint64_t opaque[256];
} arclet_actions;

// A parser, and the sentence that it is at.
typedef struct arclet_parser {
  size_t opaque[416];
} arclet_parser;

// UTF-8 in the text or in the blob. It is not terminated: print it with `%.*s`.
typedef struct arclet_string {
  const char *start;
  size_t bytes;
} arclet_string;

// Something that a clause asks for.
typedef struct arclet_action {
  // One of the `ACTION_` constants that `arclet names` makes.
  uint32_t id;
  struct arclet_string name;
  // From 0 to 255, for a rule that accounts for all that the clause says.
  uint8_t confidence;
} arclet_action;

// Offsets in the text. Both are 0 if the input was tokens.
typedef struct arclet_span {
  size_t start;
  size_t end;
} arclet_span;

// A phrase that an action is about.
typedef struct arclet_slot {
  // Its number, in thousandths. A duration is in seconds, and a time in seconds since midnight.
  int64_t thousandths;
  // The same without its decimals.
  int32_t whole;
  // One of the `ENTRY_` constants that `arclet names` makes, or `UINT32_MAX` if it is no entry.
  uint32_t entry_id;
  // The first of its synonyms, if it is an entry of a list, and otherwise empty.
  struct arclet_string entry;
  // As it is written. It is empty if the input was tokens.
  struct arclet_string text;
  struct arclet_span span;
  // The ids of its words.
  size_t first_word;
  size_t last_word;
  // If not, `thousandths` and `whole` are 0.
  bool is_number;
} arclet_slot;

// A validated view of a blob.
typedef struct arclet_model {
  size_t opaque[384];
} arclet_model;

// A word and what is known of it, as terminated strings. All but the form may be null.
typedef struct arclet_token {
  const char *form;
  const char *lemma;
  const char *upos;
  const char *xpos;
  const char *feats;
  const char *misc;
} arclet_token;

// A parsed sentence.
typedef struct arclet_sentence {
  // 0 if the text held none.
  size_t words;
  // The offset in running text where the next sentence is to be looked for.
  size_t end;
  // The lowest of any word.
  uint8_t confidence;
  // Whether running text was cut here because the workspace was full.
  bool was_cut;
} arclet_sentence;

// A word of a tree.
typedef struct arclet_word {
  // From 1.
  size_t id;
  // The id of the word that this one depends on, or 0 for the root word.
  size_t head;
  struct arclet_string form;
  struct arclet_string upos;
  struct arclet_string deprel;
  struct arclet_span span;
  // From the first word of its subtree to the last.
  struct arclet_span subtree_span;
  // From 0, a toss-up, to 255.
  uint8_t confidence;
  // Whether it belongs to the same multiword token as the word before it, as `n't` does.
  bool is_joined;
} arclet_word;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Begins to look for the actions of the sentence that `parser` parsed last. The search is good
// until the parser starts on another.
//
// # Safety
//
// `actions` is null or may be written. `parser` is null, or points to an `arclet_parser` that no
// other thread is using, and that stays, and is not set up again, while the search is in use.
arclet_status arclet_actions_start(struct arclet_actions *actions,
                                   const struct arclet_parser *parser);

// Does a bounded piece of work. Gives `ARCLET_PENDING` until `arclet_next_action` would answer at once.
//
// # Safety
//
// `actions` is null, or points to an `arclet_actions` whose parser is still there. No other thread
// is using either.
arclet_status arclet_actions_step(struct arclet_actions *actions);

// Finds the next action, in the sentence's order; or gives `ARCLET_NONE`.
//
// # Safety
//
// As for `arclet_actions_step`. `action` is null or may be written.
arclet_status arclet_next_action(struct arclet_actions *actions, struct arclet_action *action);

// Gives a slot of the last action, by one of the `SLOT_` constants that `arclet names` makes; or
// `ARCLET_NONE` if the clause did not fill it.
//
// # Safety
//
// As for `arclet_actions_step`. `slot` is null or may be written.
arclet_status arclet_get_slot(const struct arclet_actions *actions,
                              uint32_t id,
                              struct arclet_slot *slot);

// Checks a blob, which starts at a multiple of 4 and is then read in place.
//
// # Safety
//
// `model` is null or may be written. `blob` is null, or has `bytes` bytes that stay unchanged
// while the model is in use.
arclet_status arclet_model_open(struct arclet_model *model, const void *blob, size_t bytes);

// The same, with the caller's own `crc32`, which is most of the work. It must give the CRC-32 of gzip
// and Ethernet. It may use the chip's CRC unit, and feed a watchdog as it goes.
//
// # Safety
//
// As for `arclet_model_open`. `crc32` is null, or only reads the bytes that it is given.
arclet_status arclet_model_open_with(struct arclet_model *model,
                                     const void *blob,
                                     size_t bytes,
                                     uint32_t (*crc32)(const uint8_t *start, size_t bytes));

// Copies to `ram` the weights that are read for every word, as far as they fit, and reads them there
// from now on. That saves time where flash has wait states. `arclet inspect` says how much they take.
//
// # Safety
//
// `model` is null, or points to an `arclet_model` for which no parser is set up yet. `ram` is null, or
// has `bytes` bytes that nothing else touches while the model is in use.
arclet_status arclet_copy_weights(struct arclet_model *model,
                                  void *ram,
                                  size_t bytes);

// The exact size of the workspace for sentences of up to `words` words, or 0 if the model is not open.
//
// # Safety
//
// `model` is null, or points to an `arclet_model`.
size_t arclet_workspace_bytes(const struct arclet_model *model,
                              size_t words);

// The heap that a sentence needs. Its `length` is in words, but for a joint model in characters. A
// transition-based model needs none.
//
// # Safety
//
// `model` is null, or points to an `arclet_model`.
size_t arclet_heap_bytes(const struct arclet_model *model, size_t length);

// Writes the dictionary form of word `id` to `buffer`, as a terminated string. It gives
// `ARCLET_NONE` if there is no such word or the model has no lemmas, `ARCLET_TOO_LONG` if the buffer
// is too small, and `ARCLET_UNSUPPORTED` in an archive without `morphology`. The string is then empty.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `buffer` is null,
// or has `bytes` bytes that may be written, apart from the text.
arclet_status arclet_get_lemma(const struct arclet_parser *parser,
                               size_t id,
                               char *buffer,
                               size_t bytes);

// The same of its grammatical features, as in `Mood=Imp|VerbForm=Fin`, or `_` if it has none.
//
// # Safety
//
// As for `arclet_get_lemma`.
arclet_status arclet_get_features(const struct arclet_parser *parser,
                                  size_t id,
                                  char *buffer,
                                  size_t bytes);

// Sets a parser up, for as many words as `workspace` has room for. `heap` may be null if
// `heap_bytes` is 0. Both start at a multiple of 4.
//
// # Safety
//
// `parser` is null or may be written. The other pointers are null, or point to a model and to
// memory of the sizes given, which stay while the parser is in use. Nothing else touches that
// memory.
arclet_status arclet_parser_init(struct arclet_parser *parser,
                                 const struct arclet_model *model,
                                 void *workspace,
                                 size_t workspace_bytes,
                                 void *heap,
                                 size_t heap_bytes);

// Begins to parse `bytes` bytes of UTF-8, which must stay until the tree has been read. `input` is an
// `arclet_input`.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `text` is null,
// or has `bytes` bytes that stay unchanged until the tree has been read.
arclet_status arclet_start(struct arclet_parser *parser,
                           const char *text,
                           size_t bytes,
                           int32_t input);

// Begins to parse `count` words, which must stay until the tree has been read.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `tokens` is
// null, or has `count` tokens. They and their strings stay unchanged until the tree has been read.
arclet_status arclet_start_tokens(struct arclet_parser *parser,
                                  const struct arclet_token *tokens,
                                  size_t count);

// Does a bounded piece of work. Gives `ARCLET_PENDING` until the tree is complete.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. What it was
// given is still there.
arclet_status arclet_step(struct arclet_parser *parser);

// Does whatever work is left.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. What it was
// given is still there.
arclet_status arclet_finish(struct arclet_parser *parser);

// `arclet_start`, and then `arclet_finish`.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `text` is null,
// or has `bytes` bytes that stay unchanged until the tree has been read.
arclet_status arclet_parse(struct arclet_parser *parser,
                           const char *text,
                           size_t bytes,
                           int32_t input);

// What an `arclet_status` means, as a static string.
const char *arclet_status_text(int32_t status);

// Describes the sentence that was parsed last.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `sentence` is
// null or may be written.
arclet_status arclet_get_sentence(const struct arclet_parser *parser,
                                  struct arclet_sentence *sentence);

// Gives its word `id`, from 1, or `ARCLET_NONE`.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `word` is null
// or may be written.
arclet_status arclet_get_word(const struct arclet_parser *parser,
                              size_t id,
                              struct arclet_word *word);

// Finds the next match of the blob's rules, and gives the rule's name; or `ARCLET_NONE`.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `rule` is null
// or may be written.
arclet_status arclet_next_match(struct arclet_parser *parser, struct arclet_string *rule);

// Gives the word that the last match captured under a name, or `ARCLET_NONE`.
//
// # Safety
//
// `parser` is null, or points to an `arclet_parser` that no other thread is using. `name` is null
// or a terminated string, and `word` is null or may be written.
arclet_status arclet_get_capture(const struct arclet_parser *parser,
                                 const char *name,
                                 struct arclet_word *word);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ARCLET_H */
