#!/usr/bin/env bash
# The model-labelled Chinese that zh and zh-joint learn from. A joint model is the better at finding
# words, and a biaffine one at trees.
. "$(dirname "$0")/common.sh"
text=${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}

train "$gsd" zh-joint-gold --arch joint words=24000 epochs=12 batch=768 rate=0.005 dropout=0.25
train "$gsd" zh-biaffine --arch biaffine words=7000 buckets=4000 embedding=48 units=96 hidden=96 segmenter=0 \
  epochs=20 batch=768 rate=0.005 dropout=0.3 spoken=0
for teacher in zh-joint-gold zh-biaffine; do
  arclet convert "$work/$teacher.safetensors" -o "$work/$teacher.arclet"
done

gzip -dc "$text/zh-wikipedia.txt.gz" | arclet parse --model "$work/zh-joint-gold.arclet" --from lines |
  arclet parse --model "$work/zh-biaffine.arclet" --from conllu >"$work/zh-silver.conllu"
