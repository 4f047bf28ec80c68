#!/usr/bin/env bash
. "$(dirname "$0")/common.sh"
text=${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}

prepare_variants
start_from_first_release --variants "$work/zh.variants"
# Its own trees of this text keep it from forgetting what it knows, while it learns commands.
[[ -e $work/zh-own.conllu ]] || label "$work/zh-joint-start.arclet" zh-own "$text/zh-wikipedia.txt.gz"

train "$gsd" zh-joint --init "$work/zh-joint-start.arclet" --relearn segmenter \
  --silver "$work/zh-own.conllu" --grammar "$recipes/zh.grammar" --hold-out "$gsd-test.conllu" \
  words=30000 epochs=2 silver-share=1.5 generated-share=0.25 batch=1024 rate=0.0005 dropout=0.1 \
  segmenter-buckets=16384 spoken=0
ship "$gsd_licence" --flash 4MiB --calibrate "$gsd-dev.conllu"
