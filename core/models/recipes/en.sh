#!/usr/bin/env bash
# Run en-silver.sh first.
. "$(dirname "$0")/common.sh"

start_from $second_english --abbreviations "$recipes/en.abbreviations"
train_english en-narrow en-start.arclet --narrow=tagger=32,hidden=48,labels=32 \
  epochs=40 silver-share=4 batch=1536 rate=0.003 dropout=0 affix-dropout=0.03 decay=0.01 settling=0

# The flash that narrowing has freed goes to more words.
train_english en-wordy en-narrow.safetensors --narrow=labels=40 \
  words=5800 epochs=24 silver-share=4 batch=1536 rate=0.002 dropout=0 decay=0.01 settling=0.7

# At the last, the treebanks have more weight.
train_english en-parser en-wordy.safetensors --narrow=labels=40 --silver "$work/childes.conllu" \
  epochs=14 silver-share=2.5 batch=2048 rate=0.001 dropout=0.01 decay=0.01 settling=1

# The lemmas are learnt again by themselves, so that they get more of the flash than the features do.
awk -F '\t' -v OFS='\t' 'NF == 10 { $6 = "_" } 1' "$ewt-train.conllu" >"$work/en-lemmas.conllu"
morphology() {
  arclet train "$1" --dev "$ewt-dev.conllu" --only-morphology --set "morphology=$2" \
    --init "$work/$3.safetensors" -o "$work/$4.safetensors"
}
morphology "$ewt-train.conllu" 1400 en-parser en-features
morphology "$work/en-lemmas.conllu" 1300 en-features en
ship 3 "$ewt_licence" --flash 256KiB --calibrate "$ewt-dev.conllu"
