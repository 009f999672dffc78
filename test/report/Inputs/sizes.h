// What the two halves of a program share. It prints each frame's size as its
// allocator saw it.
#pragma once

#include "../../support/test_support.h"

using Counted = BasicSteps<CountedFrame>;

inline void escape(void *object) { published = object; }

inline void run(const char *name, Counted steps) {
  std::printf("%s %zu\n", name, last_size);
  finish(steps);
}

[[gnu::noinline]] inline Counted in_both() {
  for (int round = 0; round != 2; ++round) {
    char buffer[100];
    escape(buffer);
    co_await std::suspend_always{};
  }
  char later[100];
  escape(later);
  co_await std::suspend_always{};
}

void run_other_half();
