// A synchronous coroutine collects results in its return object, which the
// ramp converts at the end. It awaits a lazy task by symmetric transfer, so it
// is resumed and finishes while the ramp, and the return object, still exist.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>

struct Task {
  struct promise_type {
    std::coroutine_handle<> next;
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
  explicit Task(std::coroutine_handle<promise_type> h) : h(h) {}
  Task(const Task &) = delete;
  ~Task() { h.destroy(); }
  std::coroutine_handle<promise_type> h;
};

struct Total {
  long value;
  struct promise_type;
  struct Pending {
    long sum = 0;
    explicit Pending(Pending *&link) { link = this; }
    Pending(const Pending &) = delete;
    operator Total() const { return {sum}; }
  };
  struct promise_type {
    Pending *pending;
    struct Add {
      std::coroutine_handle<Task::promise_type> child;
      Pending *to;
      bool await_ready() noexcept { return false; }
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<> h) noexcept {
        child.promise().next = h;
        return child;
      }
      void await_resume() noexcept { to->sum += child.promise().value; }
    };
    Add await_transform(Task &t) { return {t.h, pending}; }
    Pending get_return_object() { return Pending(pending); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
};

Task item(long v) { co_return v; }
Total total(Task &t) { co_await t; }
int main() {
  Task t = item(42);
  long got = total(t).value;
  std::printf("%ld\n", got);
  return got != 42;
}
