#!/bin/bash
# usage: run.sh PROGRAM
# Compiles the pipeline and runs the streaming program. aclc and the runtime come from the
# environment.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

aclc "$(dirname "$0")/pipeline.cl" -o "$work/pipeline.aocx"
"$1" "$work/pipeline.aocx"
