// A function that is called through a pointer notes the thread before a
// suspend.
//
// RUN: %fermata_cxx -O2 -fprofile-generate %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.raw %t

#include "../support/test_support.h"
static void note(pthread_t &who) noexcept { who = pthread_self(); }
template <class Fn> static void call(Fn fn, pthread_t &who) noexcept {
  fn(who);
}
pthread_t got;
std::suspend_always pause_here;
BasicSteps<PlainFrame, std::suspend_never> hop() {
  pthread_t who;
  call(note, who);
  co_await pause_here;
  got = who;
}
int main() {
  auto t = hop();
  resume_elsewhere(t.h);
  t.h.destroy();
  return !pthread_equal(got, pthread_self());
}
