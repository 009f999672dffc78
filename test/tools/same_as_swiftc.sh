#!/usr/bin/env bash
# usage: same_as_swiftc.sh FILE.swift FOLDER [SWIFTC-FLAGS]
#
# Fails unless the program prints the same through Fermata as from swiftc, at -Onone and at -O.
set -euo pipefail

source=$1 folder=$2
shift 2
build=$(dirname "${BASH_SOURCE[0]}")/../../examples/swift/build
mkdir -p "$folder/swiftc" "$folder/fermata"

for level in -Onone -O; do
  echo "$level"
  swiftc "$source" "$level" "$@" -o "$folder/swiftc/program"
  "$folder/swiftc/program" >"$folder/expected"
  [[ -s $folder/expected ]]
  FERMATA_KEEP=$folder FERMATA_LOWERING=fermata \
    "$build" "$source" "$folder/fermata/program" "$level" "$@"
  grep -q 'call token .*@llvm\.coro\.id' "$folder/swift.ll"
  "$folder/fermata/program" | diff "$folder/expected" -
done
