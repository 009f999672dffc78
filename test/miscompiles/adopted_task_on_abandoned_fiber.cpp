// An outer task owns the inner task that it received as an argument. A fiber
// queues the outer task and is then abandoned. The scheduler must still be able
// to run both.
//
// RUN: %fermata_cxx -O2 -fno-exceptions %s -o %t && %t

//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ucontext.h>

struct Task {
  struct promise_type {
    std::coroutine_handle<> continuation = std::noop_coroutine();
    struct Final : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().continuation;
      }
    };
    Task get_return_object() {
      return Task{std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<promise_type> handle;
  explicit Task(std::coroutine_handle<promise_type> handle) : handle(handle) {}
  Task(Task &&other) noexcept : handle(other.handle) { other.handle = nullptr; }
  ~Task() {
    if (handle)
      handle.destroy();
  }
  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> parent) {
    handle.promise().continuation = parent;
    return handle;
  }
  void await_resume() {}
};

static ucontext_t scheduler_context, fiber_context;
alignas(16) static char fiber_stack[65536];
static std::coroutine_handle<> pending_task;
static volatile int input = 42;
static int result;

static Task store_result(int value) {
  result = value;
  co_return;
}
static Task forward_task(Task inner) noexcept {
  inner.handle.resume();
  co_return;
}

static void run_fiber() noexcept {
  Task outer = forward_task(store_result(input));
  pending_task = outer.handle;
  swapcontext(&fiber_context, &scheduler_context);
}

int main() {
  getcontext(&fiber_context);
  fiber_context.uc_stack = {fiber_stack, 0, sizeof fiber_stack};
  makecontext(&fiber_context, run_fiber, 0);
  swapcontext(&scheduler_context, &fiber_context);
  std::memset(fiber_stack, 0x5a, sizeof fiber_stack);
  pending_task.resume();
  pending_task.destroy();
  if (result != 42)
    std::printf("FAIL: result is %d, expected 42\n", result);
  return result != 42;
}
