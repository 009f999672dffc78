// A coroutine used for early return, where every suspension destroys the frame
// at once, needs no allocation.
// Bound: none. The only await_suspend is visible, keeps no copy of the handle
// and always calls destroy(); the normal end frees the frame too, so it never
// outlives the call.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

struct Maybe {
  bool ok;
  long value;
  bool await_ready() const noexcept { return ok; }
  void await_suspend(std::coroutine_handle<> h) const noexcept { h.destroy(); }
  long await_resume() const noexcept { return value; }
};
struct Attempt {
  struct promise_type : CountedFrame {
    Maybe &out;
    promise_type(Maybe &result, long, long) : out(result) {}
    Attempt get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(long v) noexcept { out = {true, v}; }
    void unhandled_exception() noexcept { std::abort(); }
  };
};
[[gnu::noinline]] static Maybe half(long v) { return {v % 2 == 0, v / 2}; }

static Attempt add_halves(Maybe &, long a, long b) {
  long x = co_await half(a);
  long y = co_await half(b);
  co_return x + y;
}

int main() {
  volatile long n = 4;
  long sum = 0;
  for (long a = 0; a < n; ++a)
    for (long b = 0; b < n; ++b) {
      Maybe m{false, 0};
      add_halves(m, a, b);
      sum += m.ok ? m.value : 100;
    }
  CHECK(sum == 1204, "sum %ld, expected 1204", sum);
  CHECK(allocations == 0, "%d allocations; none is needed", allocations);
}
