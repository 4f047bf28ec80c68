#!/usr/bin/env bash
# The model-labelled English that en-large and en-biaffine learn from.
. "$(dirname "$0")/common.sh"
: "${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}"

if [[ ! -e $work/en-teacher.pt ]]; then
  prepare_childes
  awk -v RS= -v ORS='\n\n' 'NR % 6 == 0' "$work/childes.conllu" | cat "$ewt-train.conllu" - >"$work/en-gold.conllu"
  python3 "$recipes/teacher.py" train "$work/en-gold.conllu" "$ewt-dev.conllu" "$work/en-teacher.pt" \
    --encoder FacebookAI/roberta-base --layers 8 --frozen 2 --epochs 2 --rate 1.5e-4
fi

# The text is labelled in parts, so that an interruption loses little.
english_text | split --number=r/24 - "$work/en-part-"

label_part() {
  [[ ! -e $1.conllu ]] || return 0
  arclet parse "$1" --model en-large --from lines >"$1.words"
  OMP_NUM_THREADS=1 python3 "$recipes/teacher.py" label "$work/en-teacher.pt" "$1.words" >"$1.partial"
  mv "$1.partial" "$1.conllu"
}
export -f label_part
export work recipes
parts=("$work"/en-part-a{a..x})
printf '%s\0' "${parts[@]}" | xargs -0 -n 1 -P "$(nproc)" bash -ec 'label_part "$0"'
cat "${parts[@]/%/.conllu}" >"$work/en-silver.conllu"
