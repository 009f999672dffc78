// The optimizer may remove a path from its copy of an inline function, here by
// leaving out an allocation. The linker may keep a copy that still has the
// path, and that takes the handle on it.
//
// RUN: %fermata_cxx -O0 -DOTHER_FILE -c %s -o %t.other.o
// RUN: %fermata_cxx -O0 %t.other.o %s -o %t && %t
// RUN: %fermata_cxx -O2 %t.other.o %s -o %t && %t

#include "Inputs/types.h"
#include <new>

extern std::coroutine_handle<Gen::promise_type> postponed;
// Runs the generator if there is memory to spare, and otherwise leaves it for
// later.
[[gnu::noinline]] inline void run_or_postpone(Gen &g) noexcept {
  char *reserve = new (std::nothrow) char[1 << 20];
  if (!reserve) {
    postponed = std::exchange(g.h, {});
    return;
  }
  delete[] reserve;
  g.next();
}

#ifdef OTHER_FILE
void (*keep)(Gen &) noexcept = run_or_postpone;
void *operator new[](std::size_t, const std::nothrow_t &) noexcept {
  return nullptr;
}
#else
std::coroutine_handle<Gen::promise_type> postponed;
static volatile long seen;
static Gen once(long value) {
  seen = value;
  co_yield value;
}

[[gnu::noinline]] static void submit(long value) {
  Gen g = once(value);
  run_or_postpone(g);
}

int main() {
  volatile long value = 42;
  submit(value);
  scribble_on_stack();
  // Either way is right.
  if (postponed)
    postponed.resume(), postponed.destroy();
  return seen != 42;
}
#endif
