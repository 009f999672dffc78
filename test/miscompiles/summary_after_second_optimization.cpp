// Bitcode may be optimized again before the link: clang does so with any input
// that is named *.bc. An exported ramp then no longer has its shape, and the
// link must still give a right program.
//
// RUN: %fermata_cxx -O2 -flto=full -DOTHER_FILE -c %s -o %t.other.bc
// RUN: %fermata_cxx -O2 -flto=full -c %s -o %t.o
// RUN: %fermata_cxx -O2 -flto=full -fuse-ld=lld %linker_plugin %t.other.bc \
// RUN:   %t.o -o %t && %t
//
// RUN: %fermata_cxx -O2 -flto=thin -DOTHER_FILE -c %s -o %t.other.bc
// RUN: %fermata_cxx -O2 -flto=thin -c %s -o %t.o
// RUN: %fermata_cxx -O2 -flto=thin -fuse-ld=lld %linker_plugin %t.other.bc \
// RUN:   %t.o -o %t && %t

#include "Inputs/types.h"

RawGen naturals();
#ifdef OTHER_FILE
RawGen naturals() {
  for (long i = 1;; ++i)
    co_yield i;
}
#else
int main() {
  RawGen r = naturals();
  r.h.resume();
  r.h.resume();
  long v = r.h.promise().value;
  r.h.destroy();
  return v != 2;
}
#endif
