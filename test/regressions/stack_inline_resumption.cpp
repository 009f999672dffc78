// Coroutines that resume each other inline, as the waiters of an async mutex
// do, nest on the machine stack. A generator whose loop is over must not add
// its frame to each level.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t

#include "Inputs/resources.h"
#include <vector>

constexpr int waiters = 2000;
static std::coroutine_handle<> queue[waiters];
static long total;

static Generator bytes() {
  char buffer[8192];
  fill(buffer, sizeof buffer);
  for (int i = 0; i < 2; ++i)
    co_yield buffer[i];
}
static Task waiter(int i) {
  co_await ParkIn(queue[i]);
  for (long byte : bytes())
    total += byte;
  if (i + 1 < waiters)
    queue[i + 1].resume();
  co_return 0;
}

int main() {
  std::vector<Task> tasks;
  for (int i = 0; i < waiters; ++i)
    tasks.emplace_back(hidden(waiter)(i)).h.resume();
  run_on_stack(1 << 20, [] { queue[0].resume(); });
  CHECK(total == 2L * waiters, "total %ld", total);
}
