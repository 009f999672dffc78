// The return type is const, and get_return_object's is not. Clang then builds
// the object in the result, which only an exception from the ramp may destroy.
//
// Clang 20 crashes on this, before any lowering.
// UNSUPPORTED: llvm-20
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/detached.h"

static int destroyed;

struct Job {
  Job() = default;
  Job(const Job &) {}
  ~Job() { ++destroyed; }
  struct promise_type : GuardedFrame {
    Job get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
};

[[gnu::noinline]] const Job work(bool waits, bool throws) {
  if (waits)
    co_await Park{};
  if (throws)
    throw 1;
}

static void check(bool waits, bool throws) {
  destroyed = 0;
  try {
    const Job job = work(waits, throws);
    try {
      if (waits)
        parked.resume();
    } catch (int) {
      parked.destroy();
    }
    CHECK(destroyed == 0, "destroyed early: %d %d", waits, throws);
  } catch (int) {
  }
  CHECK(destroyed == 1 && frames_alive == 0, "%d times", destroyed);
}

int main() {
  for (int ways = 0; ways != 4; ++ways)
    check(ways & 1, ways & 2);
}
