// A coroutine may use instructions that its caller is not built for. It can be
// elided, but none of its code may be copied into the caller.
//
// RUN: %fermata_cxx -march=x86-64 -O2 -S %s -o - \
// RUN:   | FileCheck %s
//
// CHECK-LABEL: {{^}}sum:
// CHECK-NOT:   crc32
// CHECK:       .Lfunc_end
// CHECK:       crc32

#define LIBRARY_WITHOUT_ALLOCATOR
#include "../support/library.h"

struct Checksum {
  unsigned long value;
  [[gnu::target("sse4.2")]] ~Checksum() {
    opaque(long(__builtin_ia32_crc32di(value, 1)));
  }
};

[[gnu::target("sse4.2")]] static BasicSteps<Yielding<>, std::suspend_never>
checksums(Checksum seed) {
  co_yield long(__builtin_ia32_crc32di(seed.value, 2));
  co_yield long(__builtin_ia32_crc32di(seed.value, 3));
}

extern "C" long sum(unsigned long seed) {
  const auto h = checksums({seed}).h;
  const long first = h.promise().value;
  h.resume();
  const long second = h.promise().value;
  h.destroy();
  return first + second;
}
