// The default argument of unhandled_exception() has a constructor that is not
// noexcept. Expected: caught=1 live_count=0 and exit status 0.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <exception>
int live_count;
struct Counted {
  Counted();
  ~Counted() { --live_count; }
};
Counted::Counted() {
  if (++live_count > 9)
    throw 2.0;
}
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    // NOLINTNEXTLINE(performance-unnecessary-value-param)
    void unhandled_exception(Counted = {}) { throw; }
  };
  std::coroutine_handle<> handle;
};
Task throw_error() noexcept {
  throw 1;
  co_return;
}
int main() {
  Task task = throw_error();
  bool caught = false;
  try {
    task.handle.resume();
  } catch (int) {
    caught = true;
  }
  task.handle.destroy();
  std::printf("caught=%d live_count=%d\n", caught, live_count);
  return !caught || live_count != 0;
}
