#!/usr/bin/env bash
. "$(dirname "$0")/common.sh"

# Instructions limit this model, and not flash: hence so few slots and units.
lean=(--preset tiny --system arc-eager --oracle dynamic words=900 buckets=400 tagger=16 hidden=32
  word-slots=2 tag-slots=4 child-slots=1 counts=false epochs=40 dropout=0.05 spoken=0)

# The treebank is not always consistent, and three unlike models agree on what it usually does.
train "$atis" atis-wide "${lean[@]}" segmenter=0 embedding=32 projection=32 tagger=32
train "$atis" atis-lstm "${lean[@]}" segmenter=0 lstm=16
train "$atis" atis-slots "${lean[@]}" segmenter=0 projection=32 hidden=64 word-slots=3 child-slots=6 counts=true
teachers=(--teacher="$work"/atis-{wide,lstm,slots}.safetensors)

train "$atis" atis "${lean[@]}" "${teachers[@]}" silver-share=1 epochs=25
ship "$atis_licence" --flash 64KiB --calibrate "$atis-dev.conllu"
