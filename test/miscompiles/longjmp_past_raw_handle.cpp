// A function registers a coroutine, and destroys it at its end. A callee leaves
// by longjmp before that. No automatic object has a non-trivial destructor, so
// the jump is defined ([csetjmp.syn]), and the registered coroutine stays
// usable.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -fno-exceptions %s -o %t && %t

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
static std::coroutine_handle<> pending_job;
static volatile int input = 42, has_error = 1;
static int result;

[[gnu::noinline]] static void release_job(Job job) noexcept {
  job.handle.destroy();
}

static Job store_result(int value) {
  result = value;
  co_return;
}

// Reports errors as a C library does.
[[gnu::noinline]] static void decode_input() noexcept {
  if (has_error)
    std::longjmp(error_target, 1);
}

[[gnu::noinline]] static void handle_request() {
  Job job = store_result(input);
  pending_job = job.handle;
  decode_input();
  pending_job = nullptr;
  release_job(job);
}

[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}

int main() {
  if (!setjmp(error_target))
    handle_request();
  overwrite_stack();
  pending_job.resume();
  pending_job.destroy();
  if (result != 42) {
    std::printf("FAIL: result is %d, expected 42\n", result);
    return 1;
  }
}
