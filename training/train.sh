#!/usr/bin/env bash
# usage: training/train.sh CORPUS WORK [STEP...]
# Trains the reader and writes its folder. With steps named, it runs only those.
# `npm run corpus` writes CORPUS. WORK gets other people's text, so keep it outside the repository.
set -euo pipefail
if [ $# -lt 2 ] || [ ! -f "$1/labels.tsv" ]; then
  echo 'usage: training/train.sh CORPUS WORK [STEP...], where "npm run corpus" wrote CORPUS' >&2
  exit 2
fi
corpus=$(realpath "$1")
mkdir -p "$2"
work=$(realpath "$2")
shift 2
cd "$(dirname "$0")/.."
model=plugins/rule-engine/reader/models/1
python=${PYTHON:-python3}
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-2}

# The judge is fitted on what the scanning code makes of the exported reader, so it is exported twice.
all=(sentences acts teacher-pieces pieces teacher-vectors gate skimmer compare_ngrams encoder habits kernels
  export evidence judge export outputs card)

for step in "${@:-${all[@]}}"; do
  date +"%T $step"
  case $step in
    teacher-*) "$python" training/teacher.py "${step#teacher-}" "$work" ;;
    export | outputs | card) "$python" "training/$step.py" "$work" "$model" ;;
    sentences | acts | pieces | kernels | evidence) node training/step.mjs "$step" "$corpus" "$work" ;;
    *) "$python" "training/$step.py" "$work" ;;
  esac
done
