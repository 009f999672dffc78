// A longjmp out of a coroutine discards its stack. A child that it has started
// and that is still alive may not lie there, even if some path that is later
// found dead would have suspended.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"
#include <csetjmp>

struct Wait {
  std::coroutine_handle<> child;
  bool resumed = false;
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept { resumed = true; }
  ~Wait() {
    if (!resumed)
      child.destroy();
  }
};

static std::jmp_buf back;
static std::coroutine_handle<RawGen::promise_type> parked;
static volatile bool fails = true;
[[noreturn, gnu::noinline]] static void fail() noexcept {
  std::longjmp(back, 1);
}

static RawGen twice(long value) {
  co_yield value;
  co_yield value + 1;
}
[[gnu::noinline]] static RawGen owner(long value) {
  auto h = twice(value).h;
  h.resume();
  if (h.done())
    co_await Wait{h};
  if (fails) {
    parked = h;
    fail();
  }
  h.destroy();
}

static volatile long start = 41;
int main() {
  static RawGen r = owner(start);
  if (!setjmp(back))
    r.h.resume();
  scribble_on_stack();
  parked.resume();
  return parked.promise().value != 42;
}
