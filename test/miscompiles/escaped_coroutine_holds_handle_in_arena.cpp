// A coroutine in an arena creates two heap coroutines and queues the outer one,
// whose parameter is the inner handle. Both survive a reset of the arena.
//
//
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

#include <cstring>
alignas(16) char arena[4096];
struct ArenaJob {
  struct promise_type : Job::promise_type {
    static void *operator new(std::size_t) { return arena; }
    static void operator delete(void *) {}
    ArenaJob get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
  };
  std::coroutine_handle<> handle;
};
static std::coroutine_handle<> pending_job;
static Job store_result(int value) {
  result = value;
  co_return;
}
static Job run_inner(Job inner) {
  inner.handle.resume();
  co_return;
}
struct Owner {
  Job job;
  ~Owner() { job.handle.destroy(); }
};

[[gnu::noinline]] ArenaJob handle_request() {
  Owner inner{store_result(input)};
  Owner outer{run_inner(inner.job)};
  pending_job = outer.job.handle;
  co_await std::suspend_always{};
}
ArenaJob (*volatile request_handler)() = handle_request;

int main() {
  request_handler().handle.resume();
  std::memset(arena, 0x5a, sizeof arena);
  pending_job.resume();
  return check_result();
}
