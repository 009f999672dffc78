// With [[clang::coro_only_destroy_when_complete]], the destroy function keeps
// only the final cleanups, in straight-line code, with exceptions on or off.
// Under -fermata-verify an early destroy traps.
//
// DEFINE: %{ir} = %stock_cxx -fpass-plugin=%plugin -O2 -S -emit-llvm %s -o -
// RUN: %{ir} | FileCheck %s
// RUN: %{ir} -fno-exceptions | FileCheck %s
// RUN: %{ir} -DRUN | FileCheck %s
//
// RUN: %fermata_cxx -DRUN -O0 %s -o %t && %t && not --crash %t early
// RUN: %fermata_cxx -DRUN -O2 %s -o %t && %t && not --crash %t early
//
// CHECK-LABEL: define {{.*}}@stages.destroy(
// CHECK-NOT:   {{br |switch |select |@endLocal}}
// CHECK:       @endParameter(
// CHECK-NOT:   {{br |switch |select |@endLocal}}
// CHECK:       {{^}}}

#include "../support/test_support.h"

extern "C" {
void endLocal() noexcept;
void endParameter() noexcept;
void mayThrow();
}

struct Local {
  ~Local() { endLocal(); }
};
struct Parameter {
  ~Parameter() { endParameter(); }
};

struct [[clang::coro_only_destroy_when_complete]] Job {
  struct promise_type : BasicSteps<CountedFrame>::promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
  };
  std::coroutine_handle<> h;
};

Job stages(Parameter) asm("stages");
Job stages(Parameter) {
  Local first;
  co_await std::suspend_always{};
  mayThrow();
  Local second;
  co_await std::suspend_always{};
}

#ifdef RUN
static int locals, parameters;
[[gnu::noinline]] void endLocal() noexcept { ++locals; }
[[gnu::noinline]] void endParameter() noexcept { ++parameters; }
void mayThrow() {}

int main(int argc, char **) {
  Job job = stages({});
  do
    job.h.resume();
  while (argc == 1 && !job.h.done());
  job.h.destroy();
  CHECK(locals == 2 && parameters == 2 && allocations == releases,
        "%d locals and %d parameters ended", locals, parameters);
}
#endif
