// await_suspend runs on the awaiter itself, not on a copy. Here it neither
// writes through 'this' nor keeps it, yet the awaiter changes under it, through
// a pointer that await_ready gave away. A copy made for the call would miss the
// completion and never be resumed.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<Yielding<>>;

static long *pending;
static void complete() noexcept { *pending = 7; }
static void (*volatile poll_device)() noexcept = complete;

struct Read {
  long result = 0;
  bool await_ready() noexcept {
    pending = &result;
    return false;
  }
  bool await_suspend(std::coroutine_handle<>) const noexcept {
    poll_device();
    return result == 0;
  }
  long await_resume() const noexcept { return result; }
};

static long total;
static Steps reader(int rounds) {
  for (int i = 0; i < rounds; ++i)
    total += co_await Read{};
}

int main() {
  volatile int rounds = 3;
  Steps s = reader(rounds);
  s.h.resume();
  CHECK(s.h.done() && total == 21,
        "a completed read was missed: total %ld, expected 21", total);
  s.h.destroy();
}
