#!/bin/bash
# usage: run.sh PROGRAM
# Links three units offline, then runs the program, which links them again through the API. aclc and
# the runtime come from the environment.
set -euo pipefail
program=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$(dirname "$0")"

aclc -c main.cl -o "$work/main.aoco"
aclc -create-library even.cl odd.cl -o "$work/steps.aoclib"
aclc "$work/main.aoco" "$work/steps.aoclib" -o "$work/collatz.aocx"
"$program" "$work/collatz.aocx"
