// The program of docs/walkthrough.md: a lazy task, and a parent that awaits it.

#include <coroutine>

void wait_for_input(std::coroutine_handle<>) noexcept;
int read_input() noexcept;

struct Input : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) noexcept { wait_for_input(h); }
  int await_resume() noexcept { return read_input(); }
};

struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Continue : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle h) noexcept {
      return h.promise().waiter;
    }
  };
  struct promise_type {
    std::coroutine_handle<> waiter;
    int result;
    Task get_return_object() noexcept { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Continue final_suspend() noexcept { return {}; }
    void return_value(int value) noexcept { result = value; }
    void unhandled_exception() noexcept {}
  };
  ~Task() { child.destroy(); }
  bool await_ready() noexcept { return false; }
  Handle await_suspend(std::coroutine_handle<> parent) noexcept {
    child.promise().waiter = parent;
    return child;
  }
  int await_resume() noexcept { return child.promise().result; }
  Handle child;
};

static Task scaled(int factor) { co_return co_await Input{} * factor; }
Task total(int base) { co_return base + co_await scaled(3); }
