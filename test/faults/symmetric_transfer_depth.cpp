// Returning a handle from await_suspend uses no stack, however long the chain,
// at every optimization level and under instrumentation.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O0 -fsanitize=address %s -o %t && %t
// RUN: %fermata_cxx -O1 -fsanitize=thread %s -o %t && %t
// RUN: %fermata_cxx -O2 -fprofile-generate %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %t
// RUN: %fermata_cxx -O1 -fno-optimize-sibling-calls -fstack-protector-all %s -o %t && %t
// RUN: %fermata_cxx -O0 -finstrument-functions %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

struct Task : PinnedTask<Task> {
  using PinnedTask::PinnedTask;
};

static std::uintptr_t first;
[[gnu::noinline]] static void probe() {
  auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (!first)
    first = here;
  CHECK(here + 16384 > first, "the stack grows with each transfer");
}

[[gnu::noinline]] Task leaf(long i) {
  probe();
  co_return i & 1;
}
[[gnu::noinline]] Task loop(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i)
    sum += co_await leaf(i);
  co_return sum;
}

int main() {
  Task t = loop(100000);
  t.h.resume();
  CHECK(t.h.done() && t.h.promise().value == 50000, "wrong sum");
}
