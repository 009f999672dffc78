// A jump leaves the first resumption before a local is made. The coroutine is
// still at its first suspend, so destroying it destroys no local.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

static void *target[5];
static volatile bool leaves = true, cleaned;
struct Local {
  ~Local() { cleaned = true; }
};

BasicSteps<> jumper() {
  if (leaves)
    __builtin_longjmp(target, 1);
  const Local local;
  co_await std::suspend_always{};
}

static std::coroutine_handle<> handle;
[[gnu::noinline]] static void step() { handle.resume(); }

int main() {
  handle = jumper().h;
  if (!__builtin_setjmp(target))
    step();
  handle.destroy();
  CHECK(!cleaned, "a local that was never made was destroyed");
}
