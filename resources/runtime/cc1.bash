#!/usr/bin/env bash
# Stands in for GCC's compilers of C and C++ while a project is built, so that its calls of CUDA can be traced to their lines.
set -euo pipefail

own=$(env -u COMPILER_PATH "$COLLECT_GCC" -print-prog-name="$(basename "$0")")
exec "$own" "$@" -gdwarf-4 -fno-optimize-sibling-calls
