// Libraries put coro_await_elidable on every task, so it says nothing of what
// pays. A lookup that nearly always hits must not carry the 8,000 bytes of its
// miss path. Small children are all elided still, however seldom they run.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/resources.h"

struct [[clang::coro_await_elidable]] Elidable : MovableTask<Elidable> {
  using MovableTask::MovableTask;
};

static volatile bool hits = true;

template <int Size> static Elidable miss() {
  char packet[Size];
  fill(packet, sizeof packet);
  co_await Park();
  co_return packet[7];
}
template <int Size> static Elidable look_up() {
  co_await Park();
  if (hits) [[likely]]
    co_return 0;
  co_return co_await miss<Size>();
}
static Task wrap(Elidable (*start)()) { co_return co_await start(); }

int main() {
  Elidable large = hidden(look_up<8000>)();
  CHECK(last_size <= 1024, "a lookup holds %zu bytes", last_size);
  hits = false;
  EXPECT(run(wrap(hidden(look_up<200>))), 1, /*allocations=*/2);
}
