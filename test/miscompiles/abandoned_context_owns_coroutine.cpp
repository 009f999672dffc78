// A ucontext fiber creates a coroutine, queues its handle, and switches away.
// The scheduler never continues the fiber, and reuses its stack. The queued
// coroutine was never destroyed, so it stays usable.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ucontext.h>

struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> handle;
};

static ucontext_t scheduler_context, fiber_context;
alignas(16) static char fiber_stack[65536];
static std::coroutine_handle<> queued_job;
static volatile int input = 42;
static int result;

[[gnu::noinline]] static void release_job(Job job) noexcept {
  job.handle.destroy();
}

static Job store_result(int value) {
  result = value;
  co_return;
}

[[gnu::noinline]] static void yield_to_scheduler() noexcept {
  swapcontext(&fiber_context, &scheduler_context);
}

static void run_fiber() {
  Job job = store_result(input);
  queued_job = job.handle;
  yield_to_scheduler();
  release_job(job);
}

int main() {
  getcontext(&fiber_context);
  fiber_context.uc_stack.ss_sp = fiber_stack;
  fiber_context.uc_stack.ss_size = sizeof fiber_stack;
  makecontext(&fiber_context, run_fiber, 0);
  swapcontext(&scheduler_context, &fiber_context);

  std::memset(fiber_stack, 0x5a, sizeof fiber_stack);
  queued_job.resume();
  queued_job.destroy();
  if (result != 42) {
    std::printf("FAIL: result is %d, expected 42\n", result);
    return 1;
  }
}
