#!/usr/bin/env bash
. "$(dirname "$0")/common.sh"
text=${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}

prepare_variants
start_from $first_release --variants "$work/zh.variants"
# Its own trees of this text keep it from forgetting what it knows, while it learns commands.
[[ -e $work/zh-own.conllu ]] || label "$work/zh-joint-start.arclet" zh-own "$text/zh-wikipedia.txt.gz"
# The greedy parser errs in other ways, and a student of both learns what they agree on.
name=zh start_from $first_release --variants "$work/zh.variants"
arclet parse "$work/zh-own.conllu" --from conllu --model "$work/zh-start.arclet" --beam 4 >"$work/zh-greedy.conllu"

train "$gsd" zh-joint --init "$work/zh-joint-start.arclet" --relearn segmenter \
  --silver "$work/zh-own.conllu" --silver "$work/zh-greedy.conllu" \
  --grammar "$recipes/zh.grammar" --hold-out "$gsd-test.conllu" \
  words=30000 epochs=2 silver-share=3 generated-share=0.3 batch=1024 rate=0.001 dropout=0.1 \
  segmenter-buckets=16384 spoken=0 morphology=2000
ship 2 "$gsd_licence" --flash 4MiB --calibrate "$gsd-dev.conllu"
