// main saves a context with swapcontext, and a callee returns to it with
// setcontext. Each request has its own frame.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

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

static std::jmp_buf error_target;
static volatile int input = 42, has_error = 1;
static int result;

[[gnu::noinline]] static void decode_input() noexcept {
  if (has_error)
    std::longjmp(error_target, 1);
}

[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}

static int check_result() {
  if (result != 42)
    std::printf("FAIL: result is %d, expected 42\n", result);
  return result != 42;
}

#include <ucontext.h>
static ucontext_t retry_context;
static std::coroutine_handle<> pending_jobs[2];
static volatile int request_count;
static Job add_to_result(int value) {
  result += value;
  co_return;
}

[[gnu::noinline]] static void handle_request() noexcept {
  int index = request_count;
  Job job = add_to_result(index ? 40 : 2);
  pending_jobs[index] = job.handle;
  request_count = index + 1;
  if (has_error)
    setcontext(&retry_context);
  job.handle.destroy();
}

static ucontext_t startup_context;
alignas(16) static char startup_stack[65536];
static void run_startup() {}
[[gnu::noinline]] static void prepare_startup() {
  getcontext(&startup_context);
  startup_context.uc_stack = {startup_stack, 0, sizeof startup_stack};
  startup_context.uc_link = &retry_context;
  makecontext(&startup_context, run_startup, 0);
}

int main() {
  prepare_startup();
  swapcontext(&retry_context, &startup_context);
  if (request_count < 2)
    handle_request();
  if (pending_jobs[0] == pending_jobs[1]) {
    std::puts("FAIL: two live coroutines have one frame address");
    return 1;
  }
  pending_jobs[0].resume();
  pending_jobs[1].resume();
  return check_result();
}
