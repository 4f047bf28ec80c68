#!/usr/bin/env bash
. "$(dirname "$0")/common.sh"

train "$atis" atis-biaffine --init en-biaffine spoken=0 epochs=5 morphology=0
arclet convert "$work/atis-biaffine.safetensors" -o "$work/atis-biaffine.arclet"
python3 "$recipes/splice.py" "$atis-train.conllu" 30000 |
  arclet parse --model "$work/atis-biaffine.arclet" --from words >"$work/atis-silver.conllu"
silver=(--silver "$work/atis-silver.conllu" --hold-out "$atis-test.conllu" silver-share=6 batch=2048 spoken=0 morphology=0)

# Soft labels must come from a greedy model.
train "$atis" atis-larger "${silver[@]}" epochs=8 segmenter=0 words=900 rounding=none grafts=0

# Instructions limit this model, and not flash: hence its few slots, units and labels.
start_from $narrow_atis
train "$atis" atis --preset tiny --init "$work/atis-start.arclet" --narrow=labels=28 "${silver[@]}" \
  --soft-labels "$work/atis-larger.safetensors" epochs=12 optimiser=soap rate=0.0015 dropout=0 decay=0.01 words=0

# This much flash buys the frequent words' embeddings, which change no tree. More would buy rounded rows.
ship 4 "$atis_licence" --flash 54KiB --calibrate "$atis-train.conllu"
