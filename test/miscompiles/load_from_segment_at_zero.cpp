// A fused loop reads address 0 of a segment, which is no null pointer. On
// x86-64 Linux, %fs:0 holds the thread pointer.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/library.h"

static Generator iota(long n) {
  for (long i = 0; i < n; ++i)
    co_yield i;
}

static bool hasThreadPointer() {
#ifdef __x86_64__
  return *(long __seg_fs *)nullptr != 0;
#else
  return true;
#endif
}

int main() {
  volatile long sum = 0;
  for (long value : iota(opaque(4)))
    if (hasThreadPointer())
      sum = sum + value + 1;
  CHECK(sum == 10, "%ld", sum);
}
