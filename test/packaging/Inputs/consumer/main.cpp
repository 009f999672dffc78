// The least that uses a coroutine. It exits with 0 if that worked.

#include <coroutine>

struct Counter {
  struct promise_type {
    Counter get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

Counter count(int &steps) {
  ++steps;
  co_await std::suspend_always{};
  ++steps;
}

int main() {
  int steps = 0;
  count(steps).handle.resume();
  return steps - 2;
}
