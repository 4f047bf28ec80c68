#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from_first_release --abbreviations "$recipes/en.abbreviations"
train_english en-large en-large-start --relearn segmenter,parser hidden=128 word-slots=4 child-slots=8 segmenter-buckets=65535 \
  words=14000 rarest-row=0.0002 epochs=8 silver-share=2.8 batch=1536 rate=0.003 dropout=0.05 decay=0.02 morphology=6800
ship "$ewt_licence" --flash 1MiB --calibrate "$ewt-dev.conllu"
