// The pseudo probes of a program with coroutines name only functions that have
// a descriptor, so llvm-profgen can decode them all, with the chains of inlined
// calls.
//
// DEFINE: %{compile} = %fermata_cxx -O2 -fpseudo-probe-for-profiling %s
// DEFINE: %{decode} = llvm-profgen --binary=%t --perfscript=/dev/null \
// DEFINE:   --output=%t.prof --show-disassembly-only --show-pseudo-probe
//
// RUN: %{compile} -g -S -o %t.s
// RUN: %python %S/Inputs/check_probes.py %t.s
// RUN: %{compile} -g -o %t && %t
// RUN: %{decode} | FileCheck %s
//
// RUN: %{compile} -gline-tables-only -fdebug-info-for-profiling -S -o %t.s
// RUN: %python %S/Inputs/check_probes.py %t.s
// RUN: %{compile} -gline-tables-only -fdebug-info-for-profiling -o %t && %t
// RUN: %{decode} | FileCheck %s
//
// CHECK: FUNC: _ZL5scalel{{.*}}Inlined: @ _Z4leafl

#include "Inputs/types.h"

struct Task : PinnedTask<Task> {
  using PinnedTask::PinnedTask;
};

static std::coroutine_handle<> parked;
struct Park {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<> h) noexcept { parked = h; }
  void await_resume() noexcept {}
};

[[gnu::noinline]] static long drive(Task &t) {
  for (parked = t.h; !t.h.done();)
    parked.resume();
  return t.h.promise().value;
}

static volatile long input = 3;
static long scale(long v) { return v & 1 ? v * input : v + input; }
Task leaf(long n) {
  long sum = scale(n);
  co_await Park{};
  co_return sum + scale(sum);
}

Task branch(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i) {
    sum += scale(co_await leaf(i));
    co_await Park{};
  }
  co_return sum;
}

int main() {
  Task t = branch(input);
  return drive(t) == 0;
}
