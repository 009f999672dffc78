// A parent holds the bytes of one child for a short loop of awaits, and none
// for a chain of children on a path that it mostly skips.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "Inputs/resources.h"

[[gnu::noinline]] static void check(long value) {
  if (value < 0)
    throw value;
}

template <int Size> static Task child(long n) {
  char buffer[Size];
  fill(buffer, Size);
  co_await Park();
  co_return n + buffer[0];
}

static Task short_loop(long n) {
  for (int i = 0; i < 4; ++i) {
    Task next = child<100>(n);
    check(n = co_await next);
  }
  co_return n;
}

static Task rare_arm(long n) {
  for (long i = 0; i < n; ++i) {
    co_await Park();
    if (opaque(i) % 4 == 0)
      co_await child<400>(i);
  }
  co_return n;
}

static std::size_t frame_size(Task (*coroutine)(long)) {
  const Task task = hidden(coroutine)(0);
  return last_size;
}

int main() {
  EXPECT(run(hidden(short_loop)(0)), 4, 1);
  CHECK(frame_size(short_loop) < 256, "%zu bytes for one child", last_size);
  EXPECT(run(hidden(rare_arm)(8)), 8, 3);
  CHECK(frame_size(rare_arm) < 100, "%zu bytes while idle", last_size);
}
