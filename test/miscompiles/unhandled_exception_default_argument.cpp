// unhandled_exception() of a noexcept coroutine rethrows its default argument,
// which must be destroyed. Expected: live_count=0 and exit status 0.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <exception>
int live_count;
struct Error {
  Error() { ++live_count; }
  Error(const Error &) { ++live_count; }
  ~Error() { --live_count; }
};
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void
    unhandled_exception(std::exception_ptr error = std::current_exception()) {
      // NOLINTNEXTLINE(performance-unnecessary-value-param)
      std::rethrow_exception(error);
    }
  };
  std::coroutine_handle<> handle;
};
Task throw_error() noexcept {
  throw Error();
  co_return;
}
int main() {
  Task task = throw_error();
  try {
    task.handle.resume();
  } catch (Error &) {
  }
  task.handle.destroy();
  std::printf("live_count=%d\n", live_count);
  return live_count != 0;
}
