// A generator moved into another generator, both used up in one function, is
// not allocated.
// Bound: no allocation. The outer frame is local to the function; once it is,
// the inner handle lives only there, and the outer's destroy path destroys it.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

struct Numbers {
  struct promise_type : CountedFrame {
    long value;
    Numbers get_return_object() {
      return Numbers(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long v) noexcept {
      value = v;
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
  explicit Numbers(std::coroutine_handle<promise_type> handle) : h(handle) {}
  Numbers(Numbers &&other) noexcept : h(other.h) { other.h = nullptr; }
  ~Numbers() {
    if (h)
      h.destroy();
  }
  bool next() {
    h.resume();
    return !h.done();
  }
  long value() const { return h.promise().value; }
};

static Numbers count_to(long n) {
  for (long i = 1; i <= n; ++i)
    co_yield i;
}
static Numbers odd(Numbers in) {
  while (in.next())
    if (in.value() % 2)
      co_yield in.value();
}

[[gnu::noinline]] long sum_odd(long n) {
  long sum = 0;
  for (Numbers g = odd(count_to(n)); g.next();)
    sum += g.value();
  return sum;
}

int main() {
  volatile long n = 10;
  long sum = sum_odd(n);
  CHECK(sum == 25, "sum %ld, expected 25", sum);
  CHECK(allocations == 0, "%d allocations; none is needed", allocations);
}
