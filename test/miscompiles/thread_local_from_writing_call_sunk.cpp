// A coroutine asks a function for its thread's context, and moves to another
// thread. The function also has an out-parameter, which the caller ignores.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <pthread.h>
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> h;
};
thread_local int context;
[[gnu::noinline]] int *current(int &error) {
  error = 0;
  return &context;
}
int *seen;
Task f(int mode) {
  switch (mode) {
  case 0:
    int error;
  default:
    int *home = current(error);
    co_await std::suspend_always{};
    seen = home;
  }
}
int main() {
  Task t = f(0);
  pthread_t other;
  pthread_create(
      &other, nullptr,
      [](void *p) -> void * {
        std::coroutine_handle<>::from_address(p).resume();
        return nullptr;
      },
      t.h.address());
  pthread_join(other, nullptr);
  t.h.destroy();
  return seen != &context;
}
