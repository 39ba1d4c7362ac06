#!/bin/bash
# usage: run.sh PROGRAM
# Runs the device_globals program in two processes on one software board, for each init mode, and
# checks the values and the number of reprograms. aclc and the runtime come from the environment.
set -euo pipefail
program=$1
source=$(dirname "$0")/counter.cl
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The board keeps its image and its globals in this folder between processes, as a card would.
export ACL_STUB_STATE_DIR=$work/board
mkdir "$ACL_STUB_STATE_DIR"

# run_process IMAGE REPROGRAMS CAPTION
run_process() {
    printf '\n%s\n' "$3"
    ACL_DEBUG=1 "$program" "$work/$1" 2>&1 | tee "$work/output" | sed 's/^/    /'
    local reprograms
    reprograms=$(grep -c REPROGRAM "$work/output" || true)
    if [ "$reprograms" -ne "$2" ]; then
        echo "WRONG: expected $2 reprograms and saw $reprograms"
        exit 1
    fi
}

echo '== An image whose counter has init_mode("reprogram")'
aclc "$source" -o "$work/reprogram.aocx"
run_process reprogram.aocx 1 "Process 1 programs the board and leaves 7005 in the counter:"
run_process reprogram.aocx 1 "Process 2 finds the same image, yet must reprogram to start from 100:"

printf '\n%s\n' '== The same kernel with init_mode("reset")'
aclc "$source" -DINIT_MODE='"reset"' -o "$work/reset.aocx"
run_process reset.aocx 1 "Process 3 programs the board with the new image:"
run_process reset.aocx 0 "Process 4 skips programming, because a reset restores the counter:"

printf '\n%s\n' "All values and reprograms were as expected."
