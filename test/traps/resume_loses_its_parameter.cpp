// The resume function is only called directly and never uses its frame, so LLVM
// removes the parameter.
//
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
//
// CHECK: define {{.*}}@_Z3jobv.resume()

#include "../support/test_support.h"

struct Job {
  struct promise_type {
    // Memory that is never freed, so that nothing needs the frame.
    static void *operator new(std::size_t size) { return std::malloc(size); }
    static void operator delete(void *) {}
    struct AtOnce : std::suspend_always {
      void await_suspend(std::coroutine_handle<> h) noexcept { h.resume(); }
    };
    Job get_return_object() { return {}; }
    AtOnce initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};

int verbose;
volatile int done;

[[gnu::noinline]] Job job() {
  if (verbose) [[unlikely]]
    std::printf("%d\n", verbose);
  done = 1;
  co_return;
}
