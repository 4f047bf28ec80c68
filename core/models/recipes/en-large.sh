#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

train "$ewt" en-large --preset large --system arc-eager --oracle dynamic \
  --silver "$work/en-silver.conllu" --hold-out "$ewt-test.conllu" \
  words=14000 buckets=5000 embedding=48 tagger=96 projection=48 lstm=48 hidden=128 word-slots=4 child-slots=8 \
  rarest-row=0.0002 segmenter-buckets=32768 rounding=int4 \
  epochs=10 silver-share=4 batch=1536 rate=0.006 dropout=0.05 decay=0.03
ship "$ewt_licence" --flash 1MiB --calibrate "$ewt-dev.conllu"
