// noexcept applies only to the ramp function, so an exception from
// unhandled_exception() must reach the caller of resume(), also if
// await_resume() of the initial awaiter is not noexcept.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
struct InitialAwaiter {
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume() {}
};
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    InitialAwaiter initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> handle;
};
Task throw_value() noexcept {
  throw 7;
  co_return;
}
int main() {
  Task task = throw_value();
  int caught = 0;
  try {
    task.handle.resume();
  } catch (int value) {
    caught = value;
  }
  bool is_done = task.handle.done();
  task.handle.destroy();
  std::printf("caught=%d is_done=%d\n", caught, is_done);
  return !(caught == 7 && is_done);
}
