// Extension: [[clang::coro_await_elidable]]. Children awaited one after another
// are elided into the parent and share one region of its frame.
// Bound: one allocation. One child is 1024 bytes of buffer and under 128 of
// bookkeeping; the parent adds under 256. Each child is destroyed before the
// next starts.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

struct [[clang::coro_await_elidable]] Task : PinnedTask<Task, CountedFrame> {
  using PinnedTask::PinnedTask;
};

static long touch(char *p, long v) {
  long old = static_cast<unsigned char>(p[1023]);
  p[1023] = char(v);
  return old;
}
static long (*volatile io)(char *, long) = touch;

Task fetch(long key) {
  char buffer[1024] = {};
  io(buffer, key);
  struct Again { // a suspension that the compiler cannot rule out
    bool await_ready() noexcept { return io == nullptr; }
    bool await_suspend(std::coroutine_handle<>) noexcept {
      return io == nullptr;
    }
    void await_resume() noexcept {}
  };
  co_await Again{};
  co_return io(buffer, 0);
}
[[gnu::noinline]] Task four_fetches() {
  long sum = co_await fetch(1);
  sum += co_await fetch(2);
  sum += co_await fetch(3);
  sum += co_await fetch(4);
  co_return sum;
}

int main() {
  Task t = four_fetches();
  std::size_t parent_size = last_size;
  t.h.resume();
  CHECK(t.h.done() && t.h.promise().value == 10, "wrong sum");
  CHECK(allocations == 1 && parent_size <= 1408,
        "%d allocations and a parent of %zu bytes; 1 and 1408 are enough",
        allocations, parent_size);
}
