#!/usr/bin/env bash
. "$(dirname "$0")/common.sh"

silver=$work/en-by-biaffine.conllu
english_text | awk 'NR % 3' | arclet parse --model en-biaffine --from lines >"$silver"

# Training would give back the rarest labels, which cost instructions.
settings=(--soft-labels en-large --narrow=labels=40 --silver "$work/childes.conllu"
  optimiser=soap grafts=0.3 batch=4096 dropout=0 affix-dropout=0.02 decay=0.01)

# The model of that commit has the lemmas and features that this one keeps.
start_from $narrow_english
train_english en-long en-start.arclet "${settings[@]}" epochs=72 silver-share=4 generated-share=0.6 rate=0.0028 settling=0.6

# At the last, the treebank has more weight.
train_english en-settled en-long.safetensors "${settings[@]}" epochs=10 silver-share=1.5 generated-share=0.4 rate=0.0007 settling=1

# A new segmenter. At this rate, no other weight changes.
train "$ewt" en --init "$work/en-settled.safetensors" --narrow=labels=40 --relearn segmenter segmenter-buckets=8192 \
  optimiser=soap epochs=1 rate=0.0000001 words=0 morphology=0
ship 6 "$ewt_licence" --flash 256KiB --calibrate "$ewt-dev.conllu"
