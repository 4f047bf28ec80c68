# What the recipes share. ../README.md says what they need.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

recipes=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
name=$(basename "$0" .sh)
work=${ARCLET_WORK:-$recipes/../../../target/recipes}
mkdir -p "$work"

treebanks=${ARCLET_TREEBANKS:?set it to the folder that holds the treebanks}
atis=$treebanks/UD_English-Atis/en_atis-ud
childes=$treebanks/UD_English-CHILDES/en_childes-ud
ewt=$treebanks/UD_English-EWT/en_ewt-ud
gsd=$treebanks/UD_Chinese-GSDSimp/zh_gsdsimp-ud

more="Full credits are in the README of arclet-models."
atis_licence="CC BY-SA 4.0. Trained on UD English-Atis (Kuzgun, Cesur, Yıldız), and on sentences spliced from it and model-labelled. $more"
ewt_licence="CC BY-SA 4.0. Trained on UD English-EWT (Silveira and others) and English-CHILDES (Yang and others), and on model-labelled text from MASC, WikiSplit, OneStopEnglish, State of the Union addresses, CLINC150, Snips and tldr-pages. $more"
gsd_licence="CC BY-SA 4.0. Trained on UD Chinese-GSDSimp (Qi, Yasuoka), and on model-labelled text from CMRC 2018, DRCD, KdConv, CrossWOZ, tldr-pages and HowToCook. Its variant characters are from OpenCC. $more"

# train TREEBANK CHECKPOINT [FLAG | NAME=VALUE]...
# A recipe that was interrupted goes on where it stopped.
train() {
  local treebank=$1 checkpoint=$work/$2.safetensors flags=() flag
  for flag in "${@:3}"; do
    if [[ $flag == [a-z]*=* ]]; then flags+=(--set); fi
    flags+=("$flag")
  done
  if [[ ! -e $checkpoint || -e $checkpoint.resume ]]; then
    arclet train "$treebank-train.conllu" --dev "$treebank-dev.conllu" -o "$checkpoint" --resume "${flags[@]}"
  fi
}

# label MODEL NAME TEXT.gz...
# Makes $work/NAME.conllu, which is there only once it is whole.
label() {
  gzip -dc "${@:3}" | arclet parse --model "$1" --from lines >"$work/$2.partial"
  mv "$work/$2.partial" "$work/$2.conllu"
}

# Prints the unlabelled English. Some of it has "do n't", which the segmenter has only seen joined.
english_text() {
  gzip -dc "${ARCLET_TEXT:?set it to the folder that holds the unlabelled text}"/en-{mixed.words,news,requests,assistant,imperatives,wikipedia.words,speeches}.txt.gz |
    sed "s/ n't/n't/g"
}

# Makes $work/childes.conllu. EWT has since given CHILDES's `tmod` and `npmod` one name.
prepare_childes() {
  sed -E 's/\t(obl|nmod):(tmod|npmod)\t/\t\1:unmarked\t/' "$childes-train.conllu" >"$work/childes.conllu"
}

# Makes $work/zh.variants.
prepare_variants() {
  opencc_dict -f ocd2 -t text -i "${OPENCC_DATA:-/usr/share/opencc}/TSCharacters.ocd2" -o "$work/opencc.txt"
  python3 "$recipes/variants.py" "$work/opencc.txt" >"$work/zh.variants"
}

# start_from COMMIT [FLAG]...
# Makes $work/$name-start.arclet: the model of that commit, converted with these flags. Its recipe is in
# the same commit.
start_from() {
  git -C "$recipes" show "$1:core/models/blobs/$name.arclet" >"$work/$name-first.arclet"
  arclet convert "$work/$name-first.arclet" -o "$work/$name-start.arclet" "${@:2}"
}
first_release=a4ed25a
# Its English models had learned commands, and from another million words of the same teacher.
second_english=897c623
# These two had been narrowed for speed.
narrow_english=bffceba
narrow_atis=01f3e99

# train_english CHECKPOINT START [FLAG | NAME=VALUE]...
# It reads the model-labelled text of en-silver.sh, or the file that $silver names.
train_english() {
  prepare_childes
  train "$ewt" "$1" --init "$work/$2" --silver "${silver:-$work/en-silver.conllu}" --silver "$work/childes.conllu" \
    --grammar "$recipes/en.grammar" --hold-out "$ewt-test.conllu" generated-share=0.3 nouns-as-verbs=0.15 \
    no-articles=0.1 stray-commas=0.04 spoken=0.15 words=0 morphology=0 "${@:3}"
}

# ship VERSION LICENCE [FLAG]...
ship() {
  arclet convert "$work/$name.safetensors" -o "$recipes/../blobs/$name.arclet" --name "$name" --model-version "$1" --licence "${@:2}"
}
