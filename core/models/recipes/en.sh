#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

# The model of that commit was narrowed for speed, and has the lemmas and features that this one keeps.
start_from $narrow_english
train_english en-long en-start.arclet --silver "$work/childes.conllu" \
  epochs=64 silver-share=7 batch=2048 rate=0.003 dropout=0 affix-dropout=0.03 decay=0.01 settling=0.4

# At the last, the treebanks and the commands have more weight. Training would give back the rarest labels.
train_english en en-long.safetensors --narrow=labels=40 --silver "$work/childes.conllu" \
  --silver "$work/childes.conllu" --relearn segmenter segmenter-buckets=8192 optimiser=soap grafts=0.3 epochs=24 \
  silver-share=3.5 generated-share=0.8 batch=4096 rate=0.0015 dropout=0.01 affix-dropout=0.03 decay=0.01 settling=0.8
ship 5 "$ewt_licence" --flash 256KiB --calibrate "$ewt-dev.conllu"
