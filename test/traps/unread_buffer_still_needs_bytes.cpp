// Three locals that are not finished with, although no callee keeps a pointer
// to them: one is written after its last read, one is overwritten only in part,
// and one has only its address compared. None may lend its bytes to another
// object or change its address.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

using Steps = BasicSteps<Yielding<>>;

using Block = unsigned char[256];
[[gnu::noinline]] static void fill(unsigned char *p, int size, int value) {
  for (int i = 0; i < size; ++i)
    p[i] = static_cast<unsigned char>(value);
}
[[gnu::noinline]] static long sum(const unsigned char *p) {
  long s = 0;
  for (int i = 0; i < 256; ++i)
    s += p[i];
  return s;
}
static volatile int whole = 256, half = 128, wipes;
[[gnu::noinline]] static void wipe(unsigned char *p) {
  fill(p, whole, 0);
  wipes = wipes + 1;
}
[[gnu::noinline]] static bool same(const void *a, const void *b) {
  return a == b;
}

static Steps wiped_late() {
  Block key;
  fill(key, whole, 1);
  co_await std::suspend_always{};
  co_yield sum(key);
  Block reply;
  fill(reply, whole, 2);
  co_await std::suspend_always{};
  wipe(key);
  co_yield sum(reply);
}
static Steps partly_overwritten() {
  Block packet;
  fill(packet, whole, 1);
  {
    Block scratch;
    fill(scratch, whole, 9);
    co_await std::suspend_always{};
    co_yield sum(scratch);
  }
  fill(packet, half, 3);
  co_yield sum(packet);
}
static Steps compared() {
  Block first;
  fill(first, whole, 1);
  co_await std::suspend_always{};
  co_yield sum(first);
  Block second;
  fill(second, whole, 2);
  co_await std::suspend_always{};
  co_yield same(first, second) ? -1 : sum(second);
}

int main() {
  Steps (*volatile shapes[])() = {wiped_late, partly_overwritten, compared};
  for (int i = 0; i < 3; ++i) {
    Steps s = shapes[i]();
    while (!s.h.done())
      s.h.resume();
    CHECK(s.h.promise().value == 512, "shape %d gave %ld, expected 512", i,
          s.h.promise().value);
    s.h.destroy();
  }
}
