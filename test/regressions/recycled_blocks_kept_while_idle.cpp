// After one deep recursion has returned, its root must not keep a block for
// each depth for as long as it lives. Here a parser of nested lists reads one
// deep element, and then waits for the next.
//
// RUN: %fermata_cxx -O2 %s -o %t -Rpass=fermata 2>&1 | FileCheck %s
// RUN: %t
// CHECK: reuse one block for each depth

#include "Inputs/resources.h"

static std::coroutine_handle<> ready;
static long nesting = 100000;

static Task parse_list(long depth) {
  char token[200];
  fill(token, sizeof token);
  long items = 0;
  for (;;) {
    if (depth < nesting)
      items += co_await parse_list(depth + 1);
    nesting = 0;
    if (depth)
      co_return items + token[3];
    co_await ParkIn(ready);
  }
}

int main() {
  Task root = hidden(parse_list)(0);
  root.h.resume();
  ready.resume();
  std::size_t held = (allocations - releases - 1) * last_size;
  CHECK(held <= 1024, "%zu bytes are held after the recursion", held);
}
