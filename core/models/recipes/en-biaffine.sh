#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

train "$ewt" en-biaffine-gold --arch biaffine --preset large segmenter-buckets=65535 epochs=24 spoken=0.1
arclet convert "$work/en-biaffine-gold.safetensors" -o "$work/en-biaffine-gold.arclet"

train "$ewt" en-biaffine --init "$work/en-biaffine-gold.arclet" \
  --silver "$work/en-silver.conllu" --hold-out "$ewt-test.conllu" \
  words=20000 epochs=3 silver-share=4 batch=1024 rate=0.003 dropout=0.1 decay=0.05 spoken=0.1 nouns-as-verbs=0.4
ship "$ewt_licence" --calibrate "$ewt-dev.conllu"
