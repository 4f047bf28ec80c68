#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

train_english --relearn segmenter segmenter-buckets=65535 \
  words=22000 epochs=3 silver-share=3 batch=1024 rate=0.002 dropout=0.1 decay=0.03 spoken=0.15
ship "$ewt_licence" --flash 4MiB --calibrate "$ewt-dev.conllu"
