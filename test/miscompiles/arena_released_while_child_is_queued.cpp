// A parent's frame comes from an arena, and its child's from the global
// operator new. The arena is reused without destroy(), so no destructor of the
// parent runs ([basic.life]), and the queued child must stay usable.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>

alignas(16) static char arena[4096];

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

struct Request {
  struct promise_type {
    static void *operator new(std::size_t) { return arena; }
    static void operator delete(void *) {}
    Request get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};

struct JobOwner {
  Job job;
  [[gnu::noinline]] ~JobOwner() { job.handle.destroy(); }
};

static std::coroutine_handle<> queued_job, waiting_request;
static volatile int input = 42;
static int result;

struct WaitForReply : std::suspend_always {
  void await_suspend(std::coroutine_handle<> handle) noexcept {
    waiting_request = handle;
  }
};

static Job store_result(int value) {
  result = value;
  co_return;
}

[[gnu::noinline]] static Request handle_request() {
  JobOwner owner{store_result(input)};
  queued_job = owner.job.handle;
  co_await WaitForReply{};
}

int main() {
  handle_request();
  std::memset(arena, 0x5a, sizeof arena);
  queued_job.resume();
  queued_job.destroy();
  if (result != 42) {
    std::printf("FAIL: result is %d, expected 42\n", result);
    return 1;
  }
}
