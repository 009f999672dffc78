// A generator lends its caller an array of int and then one of float, which
// take turns in the same bytes of its frame. The caller's own alias metadata
// must not let its stores change places.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "Inputs/types.h"

struct Lender {
  struct promise_type {
    void *lent = nullptr;
    Lender get_return_object() noexcept {
      return Lender(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(void *p) noexcept {
      lent = p;
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
  explicit Lender(std::coroutine_handle<promise_type> h) noexcept : h(h) {}
  Lender(Lender &&o) noexcept : h(std::exchange(o.h, {})) {}
  ~Lender() {
    if (h)
      h.destroy();
  }
  template <class T> T *borrow() {
    h.resume();
    return static_cast<T *>(h.promise().lent);
  }
};

static Lender scratch() {
  for (;;) {
    {
      int ints[4];
      co_yield ints;
    }
    {
      float floats[4];
      co_yield floats;
    }
  }
}

// Returns what it wrote last.
[[gnu::noinline]] long work(long i, long j, long k, long int_stop,
                            long float_stop) {
  Lender lender = scratch();
  for (long n = 0;; ++n) {
    int *ints = lender.borrow<int>();
    ints[i & 3] = 7;
    if (n == int_stop)
      return ints[k & 3];
    float *floats = lender.borrow<float>();
    floats[j & 3] = 2;
    if (n == float_stop)
      return long(floats[k & 3]);
  }
}

int main() {
  volatile long zero = 0;
  long a = work(zero, zero, zero, zero + 3, zero + 9),
       b = work(zero, zero, zero, zero + 9, zero + 3);
  CHECK(a == 7 && b == 2, "got %ld and %ld, expected 7 and 2", a, b);
}
