// The constructor of a thread_local hands out its own address. After a suspend,
// that is still the object of the first thread.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

struct Arena {
  Arena(Arena *&out, int id) : id(id) { out = this; }
  int id;
};

static int result;

[[gnu::noinline]] BasicSteps<> single() {
  Arena *mine = nullptr;
  thread_local Arena arena(mine, 5);
  if (!mine)
    co_return;
  co_await std::suspend_always{};
  result = mine->id;
}

static Arena *secondOfTwo() {
  Arena *first = nullptr, *second = nullptr;
  thread_local Arena arenas[2] = {{first, 1}, {second, 5}};
  return second;
}

[[gnu::noinline]] BasicSteps<> element() {
  Arena *mine = secondOfTwo();
  if (!mine)
    co_return;
  co_await std::suspend_always{};
  result = mine->id;
}

static void check(BasicSteps<> steps) {
  result = 0;
  steps.h.resume();
  resume_elsewhere(steps.h);
  steps.h.destroy();
  CHECK(result == 5, "%d", result);
}

int main() {
  check(single());
  check(element());
}
