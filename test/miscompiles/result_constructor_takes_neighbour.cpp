// A function constructs its result in the first member of a struct, and the
// constructor moves a generator out of the second.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/library.h"
#include <new>

static std::coroutine_handle<Generator::promise_type> kept;

struct Hook {
  Hook() {}
  explicit Hook(int) noexcept;
  Hook(const Hook &);
  int unused;
};
struct Node {
  Hook hook;
  Generator values;
};
inline Hook::Hook(int) noexcept {
  kept = std::exchange(reinterpret_cast<Node *>(this)->values.h, {});
}

static volatile int sink;

// The ownership analysis does not enter a function of this size.
[[gnu::noinline]] static Hook makeHook() noexcept {
#pragma unroll
  for (int i = 0; i < 512; ++i)
    sink = 1;
  return Hook(1);
}

static Generator count(long n) {
  for (long i = 1; i <= n; ++i)
    co_yield i;
}

[[gnu::noinline]] void owner(long n) {
  Node node{{}, count(n)};
  new (&node.hook) Hook(makeHook());
}

int main() {
  owner(opaque(4));
  overwrite_stack();
  long sum = 0;
  for (long value : Generator(kept))
    sum += value;
  CHECK(sum == 10, "%ld", sum);
}
