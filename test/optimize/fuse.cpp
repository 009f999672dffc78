// A pipeline of generators becomes a loop. One that other code can see keeps
// its frame, and behaves as the ABI says.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %fermata_cxx -O2 -mllvm -fermata-disable=fuse -Rpass=fermata %s -o %t \
// RUN:   2>&1 | not grep 'remark: fused'
// RUN: %t
// RUN: %fermata_cxx -O2 -Rpass=fermata -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// REMARK: remark: fused 'upTo(long)' into 'pipeline'
// REMARK: inlined 'upTo(long)' into 'resumedElsewhere(long)', but kept its

#include "../support/library.h"

static Generator upTo(long n) {
  for (long i = 0; i < n; ++i)
    co_yield i;
}

static Generator odd(Generator source) {
  for (const long v : source)
    if (v % 2)
      co_yield v;
}

static Generator withNegatives(Generator source) {
  for (const long v : source) {
    co_yield 3 * v;
    co_yield -v;
  }
}

// CHECK-LABEL: define {{.*}}@pipeline(
// CHECK-NOT: {{alloca|store|load|invoke|call [^@]*(%|@_)}}
// CHECK: {{^}}}
extern "C" [[gnu::noinline]] long pipeline(long n) {
  long sum = 0;
  for (const long v : withNegatives(odd(upTo(n))))
    sum += v;
  return sum;
}

[[gnu::noinline]] static void skipOne() {
  std::coroutine_handle<>::from_address(published).resume();
}

[[gnu::noinline]] static long resumedElsewhere(long n) {
  Generator source = upTo(n);
  published = source.h.address();
  long sum = 0;
  for (const long v : source) {
    sum += v;
    if (v + 1 < n)
      skipOne();
  }
  return sum;
}

static long *volatile yielded;
static Generator changeable() {
  long v = 1;
  yielded = &v;
  co_yield v;
  co_yield v;
}

[[gnu::noinline]] static long changedElsewhere() {
  long sum = 0;
  for (const long v : changeable()) {
    sum += v;
    *yielded = 10;
  }
  return sum;
}

static Generator failsAt(long n) {
  for (long i = 0;; ++i) {
    if (i == n)
      throw 1;
    co_yield i;
  }
}

[[gnu::noinline]] static long throwing(long n) {
  long sum = 0;
  try {
    for (const long v : odd(failsAt(n)))
      sum += v;
  } catch (int) {
    return -sum;
  }
  return sum;
}

int main() {
  const long n = opaque(7);
  EXPECT(pipeline(n), 18, 0);
  EXPECT(resumedElsewhere(n), 12, 0);
  EXPECT(changedElsewhere(), 11, 0);
  EXPECT(throwing(n), -9, 0);
}
