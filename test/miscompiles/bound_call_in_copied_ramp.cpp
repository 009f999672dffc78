// Code that knows the layout of an inline coroutine must get its frame from
// this file's ramp, whichever copy the linker keeps. That holds too where the
// code lies in the ramp of another inline coroutine.
//
// RUN: %fermata_cxx -O0 -DOTHER_FILE -c %s -o %t.other.o
// RUN: %fermata_cxx -O0 %t.other.o %s -o %t && %t
// RUN: %fermata_cxx -O2 %t.other.o %s -o %t && %t

#include "Inputs/types.h"

inline Gen squares(long from) {
  for (long i = from;; ++i) {
    std::fflush(stdout);
    co_yield (i * i);
  }
}

#ifdef OTHER_FILE
Gen (*keep)(long) = squares;
#else
using Eager = BasicSteps<PlainFrame, std::suspend_never>;
inline std::coroutine_handle<Gen::promise_type> parked;
inline Eager start(long from) {
  Gen g = squares(from);
  g.h.resume();
  parked = std::exchange(g.h, {});
  co_await std::suspend_always{};
  std::fflush(stdout);
}

std::coroutine_handle<> running;
int main() {
  volatile long from = 3;
  Eager e = start(from);
  e.h.resume();
  running = e.h;
  long got = parked.promise().value;
  CHECK(got == 9, "got %ld, expected 9", got);
  parked.resume();
  got = parked.promise().value;
  CHECK(got == 16, "got %ld, expected 16", got);
  parked.destroy();
}
#endif
