// A coroutine can be neither resumed nor destroyed at its suspend, but other
// code still reads its local. The checker would add a trap as a way on.
//
// RUN: %fermata_cxx -O2 -mllvm -fermata-verify=false %s -o %t && %t

#include "../support/detached.h"

struct [[clang::coro_only_destroy_when_complete]] Forever : Detached<> {
  Forever(Detached<>) {}
};

static int *volatile shown;

[[gnu::noinline]] Forever show() {
  int values[8] = {42};
  shown = values;
  co_await std::suspend_always{};
}

int main() {
  show();
  overwrite_stack();
  CHECK(*shown == 42, "%d", *shown);
}
