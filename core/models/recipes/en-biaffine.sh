#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from $second_english --abbreviations "$recipes/en.abbreviations"
train_english en-biaffine-taught en-biaffine-start.arclet words=24000 epochs=10 silver-share=6 batch=1536 \
  rate=0.0018 dropout=0.1 affix-dropout=0.1 decay=0.03 settling=0.7 bundles=150

train_english en-biaffine-settled en-biaffine-taught.safetensors --relearn segmenter segmenter-buckets=65535 \
  epochs=2 silver-share=2.5 batch=2048 rate=0.0005 dropout=0.12 affix-dropout=0.1 decay=0.03 settling=1

# So much other text has thinned the commands out.
train_english en-biaffine-spoken en-biaffine-settled.safetensors epochs=2 silver-share=2 generated-share=0.8 \
  batch=2048 rate=0.0003 dropout=0.1 affix-dropout=0.1 decay=0.03 settling=1

# AdamW has no more to gain here, and SOAP has.
train_english en-biaffine-turned en-biaffine-spoken.safetensors --relearn segmenter segmenter-buckets=65535 \
  optimiser=soap epochs=5 silver-share=5 generated-share=0.6 grafts=0.3 batch=4096 rate=0.0012 dropout=0.12 \
  affix-dropout=0.1 decay=0.03 settling=0.7
train_english en-biaffine en-biaffine-turned.safetensors epochs=1 silver-share=2 generated-share=1 \
  batch=2048 rate=0.0002 dropout=0.1 affix-dropout=0.1 decay=0.03 settling=1
ship 5 "$ewt_licence"
