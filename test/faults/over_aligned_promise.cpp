// With a suitably aligned frame, an alignas(64) promise is aligned, and
// promise() and from_promise() agree with the coroutine body about where it
// lies, also when the frame is elided into the caller.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

static void inspect(void *p) {
  CHECK(reinterpret_cast<std::uintptr_t>(p) % 64 == 0,
        "the promise is misaligned");
}
static void (*volatile look)(void *) = inspect;

struct Lines {
  struct alignas(64) promise_type {
    long value = 0;
    promise_type() {}
    static void *operator new(std::size_t size) {
      return std::aligned_alloc(64, (size + 63) / 64 * 64);
    }
    static void operator delete(void *p) { std::free(p); }
    Lines get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long v) noexcept {
      look(this);
      value = v;
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
  ~Lines() { h.destroy(); }
};

static Lines squares(long n) {
  for (long i = 1; i <= n; ++i)
    co_yield i *i;
}
static Lines (*volatile squares_unseen)(long) = squares;

template <class F> static long drain(F make) {
  Lines g = make(4);
  long sum = 0;
  while (g.h.resume(), !g.h.done())
    sum += g.h.promise().value;
  return sum;
}

int main() {
  long a = drain([](long n) { return squares(n); }), b = drain(squares_unseen);
  CHECK(a == 30 && b == 30, "sums %ld and %ld, expected 30", a, b);
}
