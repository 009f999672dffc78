// The inner frame is referenced only by a parameter of the outer coroutine,
// whose handle escapes. Both must stay valid after longjmp.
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

static std::coroutine_handle<> pending_job;

static Job store_result(int value) {
  result = value;
  co_return;
}
static Job run_inner(Job inner) {
  inner.handle.resume();
  co_return;
}

[[gnu::noinline]] void handle_request() noexcept {
  Job inner = store_result(input);
  Job outer = run_inner(inner);
  pending_job = outer.handle;
  decode_input();
  pending_job = nullptr;
  outer.handle.destroy();
  inner.handle.destroy();
}

int main() {
  if (!setjmp(error_target))
    handle_request();
  overwrite_stack();
  pending_job.resume();
  return check_result();
}
