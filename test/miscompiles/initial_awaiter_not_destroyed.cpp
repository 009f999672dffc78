// await_resume() of the initial awaiter throws in a noexcept coroutine, and
// unhandled_exception() rethrows. The awaiter must be destroyed once.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
int live_count;
struct InitialAwaiter {
  InitialAwaiter() { ++live_count; }
  ~InitialAwaiter() { --live_count; }
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume() { throw 7; }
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
Task run_empty_body() noexcept { co_return; }
int main() {
  Task task = run_empty_body();
  int caught = 0;
  try {
    task.handle.resume();
  } catch (int value) {
    caught = value;
  }
  task.handle.destroy();
  std::printf("caught=%d live_count=%d\n", caught, live_count);
  return !(caught == 7 && live_count == 0);
}
