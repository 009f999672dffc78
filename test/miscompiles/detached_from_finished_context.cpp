// A ucontext fiber starts a detached coroutine, and ends with setcontext. The
// abort after that call runs only if it fails. The fiber's stack is then
// reused, and the coroutine, which nothing owns, runs later.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ucontext.h>

struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};

static std::coroutine_handle<> queued_job;
static volatile int input = 42;
static int result;

struct Enqueue : std::suspend_always {
  void await_suspend(std::coroutine_handle<> handle) noexcept {
    queued_job = handle;
  }
};

static Detached store_result_later(int value) {
  co_await Enqueue{};
  result = value;
}

static ucontext_t scheduler_context, fiber_context;
alignas(16) static char fiber_stack[65536];

static void run_fiber() {
  store_result_later(input);
  setcontext(&scheduler_context);
  std::abort();
}

int main() {
  getcontext(&fiber_context);
  fiber_context.uc_stack.ss_sp = fiber_stack;
  fiber_context.uc_stack.ss_size = sizeof fiber_stack;
  makecontext(&fiber_context, run_fiber, 0);
  swapcontext(&scheduler_context, &fiber_context);

  std::memset(fiber_stack, 0x5a, sizeof fiber_stack);
  queued_job.resume();
  if (result != 42) {
    std::printf("FAIL: result is %d, expected 42\n", result);
    return 1;
  }
}
