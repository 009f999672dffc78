// Once await_suspend has begun, its coroutine can be destroyed at any moment. A
// child that is only destroyed in there may outlive its parent, and so may not
// lie in the parent's frame.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/library.h"

using Owner = BasicSteps<GuardedFrame>;

static Generator once(long n) { co_yield n; }

struct Quit : std::suspend_always {
  Generator child;
  void await_suspend(std::coroutine_handle<> h) noexcept {
    const Generator last = std::move(child);
    h.destroy();
  }
};

[[gnu::noinline]] static Owner creates() {
  Generator child = once(1);
  co_await std::suspend_always{};
  co_await Quit{{}, std::move(child)};
}

static long run_creator() {
  const Owner owner = creates();
  owner.h.resume();
  owner.h.resume();
  return frames_alive;
}

int main() { EXPECT(run_creator(), 0, 1); }
