#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

train_english --relearn segmenter,parser hidden=88 child-slots=6 segmenter-buckets=8192 \
  words=4500 epochs=20 silver-share=2.5 batch=1024 rate=0.003 dropout=0.03 decay=0.01
ship "$ewt_licence" --flash 256KiB --calibrate "$ewt-dev.conllu"
