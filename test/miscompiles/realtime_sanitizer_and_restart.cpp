// A nonblocking coroutine with a cold path, and no symmetric transfer, compiles
// to valid IR and runs under -fsanitize=realtime. Once resume() has returned,
// the caller may allocate.
//
// RUN: %fermata_cxx -O2 -fsanitize=realtime -fverify-intermediate-code %s -o \
// RUN:   %t && %t
// RUN: %fermata_cxx -O2 -fsanitize=realtime %s -o %t && %t

#include "Inputs/types.h"

static long clipped, total;
[[gnu::cold, gnu::noinline]] static void clip(long x) noexcept { clipped += x; }
static void (*volatile on_clip)(long) noexcept = clip;

alignas(16) static char block[256];
struct Fixed : Steps {
  struct promise_type : Steps::promise_type {
    static void *operator new(std::size_t) { return block; }
    static void operator delete(void *) {}
    Fixed get_return_object() {
      return {Steps::promise_type::get_return_object()};
    }
  };
};

[[gnu::noinline, gnu::flatten]] static Fixed mix(const long *in) noexcept
    [[clang::nonblocking]] {
  for (;;) {
    if (__builtin_expect(*in > 100, 0))
      on_clip(*in);
    total += *in;
    co_await std::suspend_always{};
  }
}

int main() {
  long in = 0;
  Fixed s = mix(&in);
  for (in = 99; in < 103; ++in)
    s.h.resume();
  void *volatile p = std::malloc(10);
  std::free(p);
  CHECK(total == 402 && clipped == 203, "total %ld, clipped %ld", total,
        clipped);
}
