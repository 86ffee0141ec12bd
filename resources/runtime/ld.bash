#!/usr/bin/env bash
# Stands in for the linker while a user's program is built. It notes each CUDA program in `programs`, beside itself.
# Where there is a file `runtime` too, its lines take the place of NVIDIA's libraries.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
readonly here
readonly nvidias='(^-l|/lib)(cuda|cudart|cublas(Lt)?|cudnn|cufftw?|curand|cusolver|cusparse|nccl|npp[a-z]*|nvidia-ml)(_static)?(\.a|\.so[.0-9]*)?$'

given=()
for argument in "$@"; do
    if [[ $argument == @* && -f ${argument#@} ]]; then
        # shellcheck disable=SC2162 # The compiler has written one to a line, with backslashes to be taken out.
        while read line || [[ -n $line ]]; do
            given+=("$line")
        done <"${argument#@}"
    else
        given+=("$argument")
    fi
done

output=a.out
is_program=true
before=()
after=()
uses_cuda=false
previous=
for argument in "${given[@]}"; do
    [[ $previous != -o ]] || output=$argument
    [[ $argument != -shared && $argument != -r ]] || is_program=false
    if [[ $argument =~ $nvidias && $previous != -o ]]; then
        uses_cuda=true
        before+=("${after[@]}")
        after=()
    else
        after+=("$argument")
    fi
    previous=$argument
done

if $uses_cuda && [[ -f $here/runtime ]]; then
    mapfile -t runtime <"$here/runtime"
    ld "${before[@]}" "${runtime[@]}" "${after[@]}"
else
    ld "$@"
fi
if $uses_cuda && $is_program; then
    realpath "$output" >>"$here/programs"
fi
