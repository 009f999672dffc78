// An eager task finishes within its first call, and transfers at its final
// suspend to a coroutine that throws. The exception leaves the first call, so
// the caller gets no return object. The task is done but not destroyed, and the
// registry that its promise has entered must still be able to read and destroy
// it.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>

struct Listener {
  struct promise_type {
    Listener get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> handle;
};

static std::coroutine_handle<> listener;

struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  static inline Handle registered;

  struct NotifyListener : std::suspend_always {
    std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept {
      return listener;
    }
  };
  struct promise_type {
    promise_type() { registered = Handle::from_promise(*this); }
    ~promise_type() { registered = nullptr; }
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    NotifyListener final_suspend() noexcept { return {}; }
    void return_value(int returned) { value = returned; }
    void unhandled_exception() { std::abort(); }
    int value = 0;
  };

  explicit Task(Handle handle) : handle(handle) {}
  Task(const Task &) = delete;
  [[gnu::noinline]] ~Task() { handle.destroy(); }
  Handle handle;
};

static volatile int input = 42;

static Listener throw_on_resume() {
  throw 1;
  co_return;
}

static Task compute(int value) { co_return value; }

[[gnu::noinline]] static int get_result() {
  Task task = compute(input);
  return task.handle.promise().value;
}

[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}

int main() {
  listener = throw_on_resume().handle;
  try {
    get_result();
  } catch (int) {
  }
  overwrite_stack();
  int value = Task::registered.promise().value;
  if (value != 42) {
    std::printf("FAIL: value is %d, expected 42\n", value);
    return 1;
  }
  Task::registered.destroy();
  listener.destroy();
}
