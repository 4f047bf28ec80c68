#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from $second_english --abbreviations "$recipes/en.abbreviations"
train_english en-large-taught en-large-start.arclet --silver "$work/childes.conllu" epochs=8 silver-share=5 batch=1536 \
  rate=0.0015 dropout=0.05 affix-dropout=0.1 decay=0.02 settling=0.7 bundles=150 rarest-row=0.0002

# So much other text has thinned the commands out.
train_english en-large en-large-taught.safetensors --silver "$work/childes.conllu" epochs=3 silver-share=3.5 \
  generated-share=0.8 batch=1536 rate=0.0006 dropout=0.05 affix-dropout=0.1 decay=0.02 settling=1 rarest-row=0.0002
ship 3 "$ewt_licence" --flash 1MiB --calibrate "$ewt-dev.conllu"
