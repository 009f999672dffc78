// A coroutine that computes a number when it is asked.
#pragma once

#include <coroutine>

class Task {
public:
  struct promise_type {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() {}
    int value = 0;
  };
  using Handle = std::coroutine_handle<promise_type>;

  explicit Task(Handle handle) : handle(handle) {}
  Task(const Task &) = delete;
  ~Task() { handle.destroy(); }

  int get() const {
    handle.resume();
    return handle.promise().value;
  }

private:
  Handle handle;
};

Task load(int key);
Task parse(int text);
