// An exception from unhandled_exception() of a noexcept coroutine reaches the
// caller of resume(). Expected: prints "caught", exit status 0.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
bool is_tracing;
struct Trace {
  ~Trace() {}
  int get_level() { return 1; }
};
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend(int = is_tracing ? Trace().get_level()
                                                         : 0) noexcept {
      return {};
    }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> handle;
};
Task throw_error() noexcept {
  throw 1;
  co_return;
}
int main() {
  Task task = throw_error();
  try {
    task.handle.resume();
  } catch (int) {
    std::puts("caught");
  }
  task.handle.destroy();
}
