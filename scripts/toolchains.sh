# shellcheck shell=bash
# Where ./dev finds each version of LLVM. It needs conda.sh.

DEBIAN_LLVM=22
declare -A CONDA_LLVM=([20]=20.1.8 [21]=21.1.8)

# conda-forge's clang comes with a C library and a C++ library of its own. With the system's instead,
# it finds Debian's Boost and GoogleTest, and the versions differ in nothing but LLVM. Programs run
# on the newer libstdc++ that libLLVM needs.
use_system_libraries() {
  local prefix=$1 config
  config=$prefix/bin/$("$prefix/bin/clang" -dumpmachine).cfg
  grep -qs -e --gcc-install-dir "$config" && return
  rm -f "$prefix"/bin/*.cfg
  cat >"$config" <<END
--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")
-L<CFGDIR>/../lib
\$-Wl,-rpath,<CFGDIR>/../lib
END
}

# Prints the folder of the toolchain that a version or a folder stands for.
find_toolchain() {
  local prefix release
  if [[ $1 == "$DEBIAN_LLVM" ]]; then
    echo "/usr/lib/llvm-$1"
  elif [[ $1 =~ ^[0-9]+$ && -v CONDA_LLVM[$1] ]]; then
    release=${CONDA_LLVM[$1]}
    prefix=$(conda_environment "llvm-$1" {llvmdev,clangxx,lld,compiler-rt,libcxx-devel}="$release") &&
      use_system_libraries "$prefix" && echo "$prefix"
  elif [[ -x $1/bin/llvm-config && -x $1/bin/clang++ ]]; then
    realpath "$1"
  else
    echo "dev: --llvm takes 20, 21, 22, or a folder with bin/llvm-config and bin/clang++; not '$1'" >&2
    return 1
  fi
}
