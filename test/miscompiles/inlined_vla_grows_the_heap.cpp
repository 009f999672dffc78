// An ordinary function with a variable-length array is inlined into a
// coroutine's loop. The array dies when that function returns or throws, long
// before the next suspend, so many rounds need no more memory than one.
//
// RUN: %fermata_cxx -O2 -Wno-vla-cxx-extension %s -o %t && %t
// RUN: %fermata_cxx -O2 -Wno-vla-cxx-extension -fno-builtin %s -o %t && %t

#include "Inputs/types.h"
#include <malloc.h>

// unhandled_exception() returns, so an exception leads to the final suspend.
static bool failed;
struct Server {
  struct promise_type {
    Server get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { failed = true; }
  };
  std::coroutine_handle<promise_type> h;
};

static volatile bool wanted = true, broken;
static long total;
[[gnu::noinline]] static void fill(char *p, long n) {
  if (broken)
    throw 1;
  for (long i = 0; i < n; ++i)
    p[i] = char(total + i);
}

inline void sample(long n) {
  if (!wanted)
    return;
  char buffer[n];
  fill(buffer, n);
  total += buffer[total % n] & 1;
}

[[gnu::noinline]] static Server serve() {
  for (;;) {
    sample(1000);
    co_await std::suspend_always{};
  }
}

int main() {
  Server s = serve();
  s.h.resume();
  std::size_t before = mallinfo2().uordblks;
  for (int i = 0; i < 20000; ++i)
    s.h.resume();
  std::size_t grown = mallinfo2().uordblks - before;
  CHECK(grown < 100000, "20000 rounds took %zu bytes of heap", grown);
  s.h.destroy();
}
