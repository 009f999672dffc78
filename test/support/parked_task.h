// A lazy task, and an awaiter that parks its coroutine for good.
#pragma once
#include <coroutine>
#include <cstdlib>
#include <utility>

struct Task {
  struct promise_type {
    std::coroutine_handle<> next = std::noop_coroutine();
    long value = 0;
    struct Last : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> h) noexcept {
        return h.promise().next;
      }
    };
    Task get_return_object() {
      return Task(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_value(long v) noexcept { value = v; }
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
  explicit Task(std::coroutine_handle<promise_type> handle) : h(handle) {}
  Task(Task &&other) noexcept : h(std::exchange(other.h, {})) {}
  ~Task() {
    if (h)
      h.destroy();
  }
  bool await_ready() noexcept { return false; }
  std::coroutine_handle<>
  await_suspend(std::coroutine_handle<> parent) noexcept {
    h.promise().next = parent;
    return h;
  }
  long await_resume() noexcept { return h.promise().value; }
};

inline std::coroutine_handle<> parked;
struct Park : std::suspend_always {
  [[gnu::noinline]] void await_suspend(std::coroutine_handle<> h) {
    parked = h;
  }
};
