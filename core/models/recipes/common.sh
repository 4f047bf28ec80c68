# What the recipes share. ../README.md says what they need.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

recipes=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
name=$(basename "$0" .sh)
work=${ARCLET_WORK:-$recipes/../../../target/recipes}
mkdir -p "$work"

treebanks=${ARCLET_TREEBANKS:?set it to the folder that holds the treebanks}
atis=$treebanks/UD_English-Atis/en_atis-ud
ewt=$treebanks/UD_English-EWT/en_ewt-ud
gsd=$treebanks/UD_Chinese-GSDSimp/zh_gsdsimp-ud

more="Full credits are in the README of arclet-models."
atis_licence="CC BY-SA 4.0. Trained on UD English-Atis (Kuzgun, Cesur, Yıldız), and on sentences spliced from it and model-labelled. $more"
ewt_licence="CC BY-SA 4.0. Trained on UD English-EWT (Silveira and others), and on model-labelled text from MASC, WikiSplit, OneStopEnglish and CLINC150. $more"
gsd_licence="CC BY-SA 4.0. Trained on UD Chinese-GSDSimp (Qi, Yasuoka), and on model-labelled text from CMRC 2018 and DRCD. $more"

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

# ship LICENCE [FLAG]...
ship() {
  arclet convert "$work/$name.safetensors" -o "$recipes/../blobs/$name.arclet" --name "$name" --licence "$@"
}
