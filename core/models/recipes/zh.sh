#!/usr/bin/env bash
# Run zh-joint.sh first: that model is the teacher.
. "$(dirname "$0")/common.sh"
text=${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}

prepare_variants
start_from $first_release --variants "$work/zh.variants"
[[ -e $work/zh-silver.conllu ]] ||
  label "$recipes/../blobs/zh-joint.arclet" zh-silver "$text"/zh-{wikipedia,imperatives,dialogue}.txt.gz

train "$gsd" zh --init "$work/zh-start.arclet" --relearn segmenter,parser --hold-out "$gsd-test.conllu" \
  --silver "$work/zh-silver.conllu" --silver "$work/zh-greedy.conllu" --grammar "$recipes/zh.grammar" \
  words=5500 hidden=104 word-slots=4 child-slots=8 segmenter-buckets=44000 \
  epochs=16 silver-share=6 generated-share=0.2 batch=1024 rate=0.0025 decay=0.01 dropout=0.06 spoken=0 morphology=600
ship 2 "$gsd_licence" --flash 512KiB --calibrate "$gsd-dev.conllu"
