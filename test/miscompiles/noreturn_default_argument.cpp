// A temporary in a default argument of a noreturn unhandled_exception has no
// cleanup to copy. Instead of leaking it, the program terminates as with stock.
//
// RUN: %fermata_cxx -O0 -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: warning: fermata does not recognize the cleanups of default arguments

#include <coroutine>
#include <cstdio>
int live_count;
struct Context {
  Context() noexcept { ++live_count; }
  ~Context() { --live_count; }
  int get_id() const noexcept { return 1; }
};
struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    [[noreturn]] void unhandled_exception(int = Context().get_id()) { throw; }
  };
  std::coroutine_handle<> handle;
};
Job throw_error() noexcept {
  throw 1;
  co_return;
}
int main() {
  Job job = throw_error();
  try {
    job.handle.resume();
  } catch (int) {
  }
  job.handle.destroy();
  std::printf("live_count is %d, expected 0\n", live_count);
  return live_count != 0;
}
