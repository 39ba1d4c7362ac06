#!/bin/bash
# usage: run.sh PROGRAM
# Compiles the two images and runs the two_images program. aclc and the runtime come from the
# environment.
set -euo pipefail
source=$(dirname "$0")/scramble.cl
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

aclc "$source" -o "$work/scramble.aocx"
aclc "$source" -DUNDO -o "$work/restore.aocx"
"$1" "$work/scramble.aocx" "$work/restore.aocx"
