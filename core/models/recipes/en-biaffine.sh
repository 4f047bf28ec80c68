#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from_first_release --abbreviations "$recipes/en.abbreviations"
train_english en-biaffine en-biaffine-start --relearn segmenter segmenter-buckets=65535 \
  words=22000 epochs=3 silver-share=2.8 batch=1024 rate=0.002 dropout=0.1 decay=0.03 spoken=0.15 morphology=14000
ship "$ewt_licence" --flash 4MiB --calibrate "$ewt-dev.conllu"
