// An awaiter hands the resume function in the header to an event loop. It is
// the one for this suspend.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>

struct T {
  struct promise_type {
    T get_return_object() { return {}; }

    std::suspend_never initial_suspend() noexcept { return {}; }

    std::suspend_never final_suspend() noexcept { return {}; }

    void return_void() {}

    void unhandled_exception() {}
  };
};

struct {
  void (*fn)(void *);
  void *arg;
} event;

struct Post {
  bool await_ready() noexcept { return false; }

  void await_suspend(std::coroutine_handle<> h) noexcept {
    event.arg = h.address();
    event.fn = *(void (**)(void *))h.address();
  }

  void await_resume() noexcept {}
};

int trace;

[[gnu::noinline]] T steps() {
  co_await Post{};
  trace = trace * 10 + 1;
  co_await Post{};
  trace = trace * 10 + 2;
  co_await Post{};
  trace = trace * 10 + 3;
}

int main() {
  steps();
  for (int i = 0; i < 3; i++) {
    auto volatile fn = event.fn;
    fn(event.arg);
  }
  printf("%d\n", trace);
  return trace != 123;
}
