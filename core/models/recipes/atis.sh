#!/usr/bin/env bash
. "$(dirname "$0")/common.sh"

train "$atis" atis-teacher --init en-biaffine spoken=0 epochs=8 morphology=0
arclet convert "$work/atis-teacher.safetensors" -o "$work/atis-teacher.arclet"
python3 "$recipes/splice.py" "$atis-train.conllu" 60000 >"$work/atis-spliced.txt"

# Instructions limit this model, and not flash: hence so few slots and units.
train "$atis" atis-all-labels --preset tiny \
  --teacher "$work/atis-teacher.arclet" --text "$work/atis-spliced.txt" --from words --hold-out "$atis-test.conllu" \
  words=900 tagger=16 word-slots=2 tag-slots=4 child-slots=1 counts=false \
  epochs=40 silver-share=8 dropout=0.02 decay=0.02 spoken=0 morphology=600

# The rarest labels go. At this rate, no weight changes.
train "$atis" atis --preset tiny --init "$work/atis-all-labels.safetensors" --narrow=labels=28 \
  epochs=1 rate=0.0000001 spoken=0 words=0 morphology=0

# This much flash buys the frequent words' embeddings, which change no tree. More would buy rounded rows.
ship 3 "$atis_licence" --flash 54KiB --calibrate "$atis-train.conllu"
