#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

both=(--oracle dynamic --silver "$work/en-silver.conllu" --hold-out "$ewt-test.conllu"
  words=5600 silver-share=3 batch=1024 dropout=0.05 decay=0.03)
train "$ewt" en-written "${both[@]}" --system arc-eager buckets=2200 embedding=32 tagger=48 hidden=80 \
  child-slots=6 segmenter-buckets=8192 rounding=int4 epochs=24
train "$ewt" en "${both[@]}" --init "$work/en-written.safetensors" nouns-as-verbs=0.6 epochs=3 rate=0.001
ship "$ewt_licence" --flash 256KiB --calibrate "$ewt-dev.conllu"
