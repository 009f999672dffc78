// A coroutine that never suspends still has a header. Its entries must not be
// empty: they would lie at the address of the function that throws, whose
// unwind information lld would then drop.
//
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %fermata_cxx -O2 -ffunction-sections -fuse-ld=lld %s -o %t && %t
//
// CHECK-LABEL: define {{.*}}.destroy(
// CHECK-NEXT:  @llvm.trap
// CHECK-LABEL: define {{.*}}.resume(
// CHECK-NEXT:  @llvm.trap

#include "../support/test_support.h"

struct AtOnce {
  struct promise_type {
    AtOnce get_return_object() noexcept {
      published = this;
      return {};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { ++caught; }
  };
  static inline int caught;
};

void fail();

AtOnce attempt() {
  fail();
  co_return;
}

[[gnu::noinline]] void fail() { throw 1; }

int main() {
  attempt();
  CHECK(AtOnce::caught == 1, "caught %d", AtOnce::caught);
}
