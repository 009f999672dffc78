// -fermata-cache-promise and -fermata-no-cache-promise select promise types by
// their demangled names, without debug information.
//
// DEFINE: %{run} = %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: %cached_cxx -Rpass-missed=fermata 2>%t.remarks %{run} --check-prefix=ALL
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// ALL: cached: plain sized
// REMARK-DAG: keeps the allocator of its promise type 'Job<app::Pool<1>>::promise_type', since that operator new receives more than the size
// REMARK-DAG: 'count_down(long)' keeps the allocator of its promise type 'Job<CountedFrame>::promise_type', since the coroutine is recursive
//
// RUN: %fermata_cxx -O2 -mllvm \
// RUN:   '-fermata-cache-promise=^Job<app::Pool<1>>::promise_type$' \
// RUN:   %{run} --check-prefix=ONE
// ONE: cached: pool1
//
// RUN: %cached_cxx -mllvm -fermata-cache-promise=Pool -mllvm \
// RUN:   -fermata-cache-promise=Counted %{run} --check-prefix=INCLUDED
// INCLUDED: cached: plain sized pool1 pool2 recursive
//
// RUN: %cached_cxx -mllvm -fermata-cache-promise=Pool -mllvm \
// RUN:   '-fermata-no-cache-promise=Pool<1>|Plain' %{run} --check-prefix=EXCLUDED
// EXCLUDED: cached: sized pool2
//
// RUN: %expect_error %cached_cxx -mllvm '-fermata-cache-promise=(' -c %s -o %t \
// RUN:   | FileCheck %s --check-prefix=INVALID
// INVALID: fermata-cache-promise option: invalid regular expression '(': parentheses not balanced

#include "Inputs/heap.h"
#include "Inputs/job.h"

namespace app {
template <int Index> struct Pool : CountedFrame {
  static void *operator new(std::size_t size, long) {
    return CountedFrame::operator new(size);
  }
};
} // namespace app

static Job<CountedFrame> count_down(long seed) {
  co_await std::suspend_always{};
  if (seed != 0)
    count_down(seed - 1).finish(seed - 1);
  co_return seed;
}

template <class Base>
static void print_if_cached(const char *name, Job<Base> (*make)(long)) {
  burst(make, 3);
  news = allocations = 0;
  burst(make, 3);
  if (news == 0 && allocations == 0)
    std::printf(" %s", name);
}

int main() {
  std::printf("cached:");
  print_if_cached("plain", job<4>);
  print_if_cached("sized", job<4, CountedFrame>);
  print_if_cached("pool1", job<4, app::Pool<1>>);
  print_if_cached("pool2", job<4, app::Pool<2>>);
  print_if_cached("recursive", count_down);
  std::puts("");
}
