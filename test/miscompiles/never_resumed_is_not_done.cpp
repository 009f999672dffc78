// Nothing can resume this coroutine, since its only awaiter destroys it. It is
// still not done at that suspend.
//
// RUN: %fermata_cxx -O2 -Rpass=fermata %s -o %t 2>&1 | FileCheck %s
// RUN: %t

#include "../support/detached.h"

struct Cancel : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) {
    CHECK(!h.done(), "done at its first suspend");
    h.destroy();
  }
};

// CHECK: 'job(bool)' is never resumed
Detached<> job(bool stops) {
  if (stops)
    co_await Cancel{};
}

int main(int argc, char **) { job(argc == 1); }
