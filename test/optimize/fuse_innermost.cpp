// A generator that is resumed through a pointer in its own promise dissolves if
// it never nests. Whatever changes that pointer is obeyed.
//
// RUN: %fermata_cxx -O2 -Rpass=fermata %s -o %t 2> %t.remarks && %t
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: not grep "resumes 'nested" %t.remarks
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %fermata_cxx -O3 -mllvm -fermata-poison %s -o %t && %t
// RUN: %fermata_cxx -O2 -mllvm -fermata-disable=direct -Rpass=fermata %s -o %t \
// RUN:   2>&1 | not grep 'if the handle is its own'

#include "Inputs/nesting_generator.h"

template <class Slot> static Nesting<Slot> upTo(long n) {
  for (long i = 1; i <= n; ++i)
    co_yield i;
}

template <class Slot> static long sum(Nesting<Slot> &&source) {
  long total = 0;
  while (source.advance())
    total = total * 10 + source.value();
  return total;
}

// REMARK-DAG: fused '{{.*}}upTo<AsPointer>(long)' into 'as_pointer'
// CHECK-LABEL: define {{.*}} @as_pointer(
// CHECK-NOT: alloca
// CHECK: {{^}}}
extern "C" [[gnu::noinline]] long as_pointer(long n) {
  return sum(upTo<AsPointer>(n));
}

// REMARK-DAG: fused '{{.*}}upTo<AsInteger>(long)' into 'as_integer'
// CHECK-LABEL: define {{.*}} @as_integer(
// CHECK-NOT: alloca
// CHECK: {{^}}}
extern "C" [[gnu::noinline]] long as_integer(long n) {
  return sum(upTo<AsInteger>(n));
}

[[gnu::noinline]] long in_halves(long n) { return sum(upTo<InHalves>(n)); }

static Nesting<> nested(long n) {
  co_yield 7;
  co_yield upTo<AsPointer>(n);
  co_yield 8;
}

[[gnu::noinline]] long with_nesting(long n) { return sum(nested(n)); }

// Code that the owner cannot see names another coroutine, and so the guess is
// wrong from then on.
template <class Slot>
[[gnu::noinline]] void redirect(Nesting<Slot> &from, Nesting<Slot> &to) {
  to.handle.promise().root = &from.handle.promise();
  to.handle.promise().outer = from.handle;
  from.handle.promise().innermost.set(to.handle.address());
}

template <class Slot> [[gnu::noinline]] long redirected(long when) {
  Nesting<Slot> first = upTo<Slot>(4), second = upTo<Slot>(2);
  long total = 0;
  for (long step = 0; first.advance(); ++step) {
    total = total * 10 + first.value();
    if (step == when)
      redirect(first, second);
  }
  return total;
}

// The two frames may share their bytes, and one call resumes either.
static Nesting<> downFrom(long n) {
  for (; n; --n)
    co_yield n;
}

[[gnu::noinline]] long one_after_another(long n) {
  long first = sum(upTo<AsPointer>(n));
  return first * 1000 + sum(downFrom(n));
}

int main() {
  CHECK(as_pointer(4) == 1234 && as_integer(4) == 1234 && in_halves(4) == 1234,
        "a wrong sum");
  CHECK(as_pointer(0) == 0, "an empty generator yields");
  CHECK(with_nesting(3) == 71238, "nested: %ld", with_nesting(3));
  CHECK(redirected<AsPointer>(1) == 121234 &&
            redirected<AsInteger>(1) == 121234 &&
            redirected<InHalves>(1) == 121234 &&
            redirected<AsPointer>(9) == 1234,
        "a changed pointer was not followed");
  CHECK(one_after_another(3) == 123321, "%ld", one_after_another(3));
}
