#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from $second_english --abbreviations "$recipes/en.abbreviations"
train_english en-biaffine en-biaffine-start.arclet epochs=3 silver-share=4.5 batch=1024 \
  rate=0.001 dropout=0.1 affix-dropout=0.1 decay=0.03 settling=0.7 bundles=150
ship 3 "$ewt_licence"
