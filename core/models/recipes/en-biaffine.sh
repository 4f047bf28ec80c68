#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from $second_english --abbreviations "$recipes/en.abbreviations"
train_english en-biaffine-taught en-biaffine-start.arclet words=24000 epochs=10 silver-share=6 batch=1536 \
  rate=0.0018 dropout=0.1 affix-dropout=0.1 decay=0.03 settling=0.7 bundles=150

train_english en-biaffine-settled en-biaffine-taught.safetensors --relearn segmenter segmenter-buckets=65535 \
  epochs=2 silver-share=2.5 batch=2048 rate=0.0005 dropout=0.12 affix-dropout=0.1 decay=0.03 settling=1

# So much other text has thinned the commands out.
train_english en-biaffine en-biaffine-settled.safetensors epochs=2 silver-share=2 generated-share=0.8 \
  batch=2048 rate=0.0003 dropout=0.1 affix-dropout=0.1 decay=0.03 settling=1
ship 4 "$ewt_licence"
