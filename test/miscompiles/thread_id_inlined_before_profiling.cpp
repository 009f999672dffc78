// With a profile, LLVM inlines small functions early. A thread's id that one of
// them reads before a suspend is still the id of the first thread.
//
// RUN: %fermata_cxx -O2 -fprofile-generate -pthread %s -o %t
// RUN: %t
// RUN: %t by-reference

#include "../support/test_support.h"

static pthread_t self() { return pthread_self(); }
static void read_self(pthread_t &id) { id = self(); }

static pthread_t first_thread;

[[noreturn, gnu::noinline]] static void check_and_exit(pthread_t id) noexcept {
  CHECK(id == first_thread, "the id is that of the resuming thread");
  std::_Exit(0);
}

static BasicSteps<PlainFrame, std::suspend_never> by_result() {
  pthread_t before = self();
  co_await std::suspend_always{};
  check_and_exit(before);
}

static BasicSteps<PlainFrame, std::suspend_never> by_reference() {
  pthread_t before;
  read_self(before);
  co_await std::suspend_always{};
  check_and_exit(before);
}

int main(int argc, char **) {
  first_thread = pthread_self();
  resume_elsewhere(argc > 1 ? by_reference().h : by_result().h);
  return 1;
}
