#!/usr/bin/env bash
# Run zh-silver.sh first.
. "$(dirname "$0")/common.sh"

train "$gsd" zh-joint --arch joint --silver "$work/zh-silver.conllu" --hold-out "$gsd-test.conllu" \
  words=36000 epochs=12 silver-share=3 batch=1024 rate=0.005 dropout=0.15 decay=0.03 segmenter-buckets=16384
ship "$gsd_licence" --calibrate "$gsd-dev.conllu"
