# shellcheck shell=bash
# The Debian 12 packages behind each ./dev command. LLVM 22 is in bookworm-security.

declare -A PACKAGES=(
  # LLVM's CMake package looks for zlib; g++ brings libstdc++, cc and binutils.
  [build]="llvm-22-dev clang-22 lld-22 cmake ninja-build ccache g++ python3 zlib1g-dev
           libgtest-dev"
  [demo]="valgrind"
  [test]="llvm-22-tools libc++-22-dev libc++abi-22-dev libclang-rt-22-dev gdb
          libboost1.81-dev python3-psutil lldb-22 chromium valgrind
          mlir-22-tools libmlir-22 qemu-user
          libc6-dev-arm64-cross libgcc-12-dev-arm64-cross libstdc++-12-dev-arm64-cross
          git make meson pkgconf distcc groff-base clang-14"
  [package]="dpkg-dev file"
  [bench]="valgrind libboost1.81-dev"
  [libraries]="libjemalloc2 libtcmalloc-minimal4 libmimalloc2.0"
  [server]="libjemalloc2 libtcmalloc-minimal4 libmimalloc2.0 wrk"
  [lint]="clang-format-22 clang-tidy-22 flake8 mypy shellcheck libboost1.81-dev"
  [format]="clang-format-22 python3"
)

# Installs whatever is missing from the named groups, and nothing else.
install_packages() {
  local group package wanted=() missing=() as_root=()
  for group; do
    for package in ${PACKAGES[$group]}; do wanted+=("$package"); done
  done
  if ! command -v apt-get >/dev/null; then
    echo "dev: no apt-get here; assuming the equivalents of: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0

  echo "dev: installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  # An unrelated source may be unreachable; the install says if that matters.
  "${as_root[@]}" apt-get update >&2 || echo "dev: some package lists were not updated" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}" >&2
  # An upgraded system header makes clang reject a precompiled one.
  find "${FERMATA_BUILD_DIR:-build}" build-* -name '*.pch' -delete 2>/dev/null || true
}
