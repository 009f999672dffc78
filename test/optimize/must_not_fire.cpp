// Code on which sharing, recomputation, hoisting, separate resume functions and
// a slow copy would each be wrong or a loss.
//
// RUN: %fermata_cxx -O2 -Rpass=fermata %s -o %t 2>&1 | grep remark: \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: %t
//
// CHECK: remark: lowered 'everythingLive(long)'

#include "../support/test_support.h"

[[gnu::noinline]] static long use(const long *p) {
  asm volatile("" ::: "memory");
  return *p;
}

// Another thread may act on the handle as soon as it is stored.
static std::atomic<void *> mailbox;
struct Post {
  bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<> h) const noexcept {
    mailbox.store(h.address(), std::memory_order_release);
  }
  void await_resume() const noexcept {}
};

struct Posting {
  struct promise_type {
    long value = 0;
    Posting get_return_object() noexcept {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    Post initial_suspend() noexcept { return {}; }
    Post final_suspend() noexcept { return {}; }
    void return_value(long v) noexcept { value = v; }
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
};

Posting everythingLive(long n) {
  // A division costs more than a reload.
  const long first = n, second = n + 1, third = 1000 / n;
  long sum = use(&first) + use(&second) + third;
  co_await Post{};
  sum += use(&first);
  co_await Post{};
  co_return sum + use(&first) + use(&second) + third *n;
}

Posting (*volatile start)(long) = everythingLive;

int main() {
  const Posting p = start(10);
  while (!p.h.done())
    std::coroutine_handle<>::from_address(mailbox.load()).resume();
  CHECK(p.h.promise().value == 1152, "got %ld", p.h.promise().value);
  p.h.destroy();
}
