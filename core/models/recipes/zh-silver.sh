#!/usr/bin/env bash
# The model-labelled Chinese that zh and zh-joint learn from.
. "$(dirname "$0")/common.sh"
text=${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}

[[ -e $work/zh-teacher.pt ]] ||
  python3 "$recipes/teacher.py" train "$gsd-train.conllu" "$gsd-dev.conllu" "$work/zh-teacher.pt" \
    --encoder google-bert/bert-base-multilingual-cased --characters --epochs 3 --rate 2e-4 --spoken 0

# The teacher finds its own words, and keeps only the characters and spaces of these.
gzip -dc "$text/zh-wikipedia.txt.gz" | arclet parse --model zh --from lines >"$work/zh-words.conllu"
python3 "$recipes/teacher.py" label "$work/zh-teacher.pt" "$work/zh-words.conllu" >"$work/zh-silver.conllu"
