#!/usr/bin/env bash
# Run zh-silver.sh first.
. "$(dirname "$0")/common.sh"

train "$gsd" zh --system arc-eager --oracle dynamic --silver "$work/zh-silver.conllu" --hold-out "$gsd-test.conllu" \
  words=8000 buckets=3000 embedding=32 projection=32 lstm=32 hidden=112 word-slots=4 child-slots=8 \
  segmenter-buckets=50000 rounding=int4 epochs=14 silver-share=3 batch=1024 dropout=0.12 spoken=0
ship "$gsd_licence" --flash 512KiB --calibrate "$gsd-dev.conllu"
