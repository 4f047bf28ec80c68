#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

# The model of that commit was narrowed for speed, and has the lemmas and features that this one keeps.
start_from $narrow_english
train_english en-long en-start.arclet --silver "$work/childes.conllu" \
  epochs=64 silver-share=7 batch=2048 rate=0.003 dropout=0 affix-dropout=0.03 decay=0.01 settling=0.4

# From here on the treebanks have more weight. Each training would give back the rarest labels.
finish() {
  train_english "$1" "$2.safetensors" --narrow=labels=40 --silver "$work/childes.conllu" \
    --silver "$work/childes.conllu" silver-share=3 batch=2048 dropout=0.01 decay=0.01 settling=1 "${@:3}"
}
finish en-parser en-long --relearn segmenter segmenter-buckets=8192 epochs=20 rate=0.001

# So much other text has thinned the commands out.
finish en en-parser epochs=10 generated-share=0.8 rate=0.0008
ship 4 "$ewt_licence" --flash 256KiB --calibrate "$ewt-dev.conllu"
