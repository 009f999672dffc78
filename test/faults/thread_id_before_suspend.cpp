// A thread id read before a suspension is that of the thread that ran the code
// then: the call must not be moved past the suspension or merged with a later
// one. (glibc declares pthread_self const; std::this_thread::get_id is built on
// it.)
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

#include <pthread.h>

using Steps = BasicSteps<PlainFrame, std::suspend_never>;

static int verdict = -1;

[[gnu::noinline]] Steps notice_move() {
  pthread_t before = pthread_self();
  co_await std::suspend_always{};
  verdict = before != pthread_self();
}

int main() {
  Steps s = notice_move();
  resume_elsewhere(s.h);
  CHECK(
      verdict == 1,
      "the same thread id was seen before and after moving to another thread");
  s.h.destroy();
}
