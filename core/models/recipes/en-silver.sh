#!/usr/bin/env bash
# The model-labelled English that en, en-large and en-biaffine learn from.
. "$(dirname "$0")/common.sh"
text=${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}

[[ -e $work/en-teacher.pt ]] ||
  python3 "$recipes/teacher.py" train "$ewt-train.conllu" "$ewt-dev.conllu" "$work/en-teacher.pt"

# Some of the text has "do n't", which the segmenter has only seen joined.
gzip -dc "$text"/en-{requests,news,mixed.words,wikipedia.words}.txt.gz | sed "s/ n't/n't/g" |
  arclet parse --model en --from lines >"$work/en-words.conllu"
python3 "$recipes/teacher.py" label "$work/en-teacher.pt" "$work/en-words.conllu" >"$work/en-silver.conllu"
