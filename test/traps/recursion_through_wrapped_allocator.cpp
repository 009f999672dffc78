// A promise's allocator that forwards to the global one is still the promise's
// own, also once inlined: each block it makes is released once, by its partner,
// with its size and trailer. Frames of a recursion differ in size, and two
// siblings that are alive together are distinct.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

#include <cstring>
#include <new>

static long blocks, bytes;
struct TaggedFrame {
  static void *operator new(std::size_t size) {
    char *p = static_cast<char *>(::operator new(size + sizeof size));
    std::memcpy(p + size, &size, sizeof size);
    ++blocks;
    bytes += size;
    return p;
  }
  static void operator delete(void *p, std::size_t size) {
    std::size_t tag;
    std::memcpy(&tag, static_cast<char *>(p) + size, sizeof tag);
    CHECK(tag == size, "a block of another size was released as %zu bytes",
          size);
    std::memset(p, 0x5a, size + sizeof tag);
    --blocks;
    bytes -= size;
    ::operator delete(p);
  }
};

struct Task : MovableTask<Task, TaggedFrame> {
  using MovableTask::MovableTask;
};

static Task wide(long n);
static Task narrow(long n) {
  if (n < 2)
    co_return n;
  long sum = co_await narrow(n - 1);
  co_return sum + co_await wide(n - 2);
}
static Task wide(long n) {
  if (n < 2)
    co_return n;
  volatile long pad[64];
  for (auto &x : pad)
    x = n;
  Task left = wide(n - 1), right = narrow(n - 2);
  long sum = co_await right;
  sum += co_await left;
  for (auto &x : pad)
    CHECK(x == n, "a frame was overwritten at depth %ld", n);
  co_return sum;
}

int main() {
  volatile long n = 15;
  {
    Task t = narrow(n);
    t.h.resume();
    CHECK(t.h.promise().value == 610, "result %ld, expected 610",
          t.h.promise().value);
  }
  CHECK(blocks == 0 && bytes == 0, "%ld blocks and %ld bytes left", blocks,
        bytes);
}
