// The task type says that it is destroyed only when done. A finished child with
// a trivial promise needs no work, so its parent's destroy function has only to
// free its own frame.
//
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @pipeline.destroy(
// CHECK-NOT:   {{call|invoke}} {{.*}}stage
// CHECK:       call void @_ZdlPv
// CHECK-NOT:   {{call|invoke}} {{.*}}stage
// CHECK:       {{^}}}

#include "../support/test_support.h"

struct Job : LazyTask<Job, PlainFrame, OnException::abort> {
  explicit Job(Handle handle) { h = handle; }
  Job(const Job &) = delete;
  ~Job() {
    if (!h.done())
      __builtin_unreachable();
    h.destroy();
  }
};
struct Lock {
  explicit Lock(int) noexcept;
  ~Lock();
};
struct Wait : std::suspend_always {
  void await_suspend(std::coroutine_handle<>) noexcept;
};

template <int N> static Job stage() {
  Lock lock(N);
  co_await Wait{};
  co_return 0;
}
Job pipeline() asm("pipeline");
Job pipeline() {
  co_await stage<1>();
  co_await stage<2>();
  co_return co_await stage<3>();
}
