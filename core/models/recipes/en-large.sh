#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

both=(--oracle dynamic --silver "$work/en-silver.conllu" --hold-out "$ewt-test.conllu"
  words=14000 rarest-row=0.0002 silver-share=4 batch=1536 dropout=0.05 decay=0.03)
train "$ewt" en-large-written "${both[@]}" --preset large --system arc-eager buckets=5000 embedding=48 tagger=96 \
  projection=48 lstm=48 hidden=128 word-slots=4 child-slots=8 segmenter-buckets=65535 rounding=int4 epochs=10 rate=0.006
train "$ewt" en-large "${both[@]}" --init "$work/en-large-written.safetensors" nouns-as-verbs=0.6 epochs=1 rate=0.001
ship "$ewt_licence" --flash 1MiB --calibrate "$ewt-dev.conllu"
