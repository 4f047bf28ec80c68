#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from_first_release --abbreviations "$recipes/en.abbreviations"
train_english en-wide en-start --relearn segmenter,parser hidden=80 child-slots=6 segmenter-buckets=8192 \
  words=4500 epochs=16 silver-share=2.5 batch=1024 rate=0.003 dropout=0.03 decay=0.01 morphology=0

# That has more words than fit beside the lemmas and features. The rest of the training is with those
# that stay.
arclet convert "$work/en-wide.safetensors" -o "$work/en-fitted.arclet" --flash 243KiB
train_english en-narrow en-fitted words=0 epochs=12 silver-share=2.8 generated-share=0.3 batch=2048 rate=0.002 \
  dropout=0 decay=0.01 spoken=0.15 morphology=0

# At the last, EWT has more weight than CHILDES, which joins the silver sentences.
train "$ewt" en --init "$work/en-narrow.safetensors" --silver "$work/en-silver.conllu" --silver "$work/childes.conllu" \
  --grammar "$recipes/en.grammar" --hold-out "$ewt-test.conllu" words=0 epochs=5 silver-share=3 generated-share=0.3 \
  nouns-as-verbs=0.15 no-articles=0.1 stray-commas=0.04 batch=1024 rate=0.001 dropout=0.02 spoken=0.15 morphology=2000
ship "$ewt_licence" --flash 256KiB --calibrate "$ewt-dev.conllu"
