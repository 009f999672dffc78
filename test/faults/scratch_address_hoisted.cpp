// A local that lives between two suspensions has a new address after each
// resume. A value derived from its address (here a tagged pointer) must not be
// computed once and carried across a suspension, unless the local is moved into
// the frame too.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

using Steps = BasicSteps<PlainFrame, std::suspend_never>;

static void compare(std::uintptr_t tagged, long *object) {
  CHECK((tagged ^ 1) == reinterpret_cast<std::uintptr_t>(object),
        "a stale stack address was used after a resume");
}
static void (*volatile submit)(std::uintptr_t, long *) = compare;
static inline void log_value(long v) {
  long argument = v;
  submit(reinterpret_cast<std::uintptr_t>(&argument) | 1, &argument);
}

[[gnu::noinline]] Steps chatter(long n) {
  for (long i = 0; i < n; ++i) {
    log_value(i);
    co_await std::suspend_always{};
    log_value(-i);
  }
}

// Resumes from a different stack depth each time.
[[gnu::noinline]] static void resume_at_depth(std::coroutine_handle<> h,
                                              int depth) {
  volatile char pad[200];
  pad[0] = 0;
  depth ? resume_at_depth(h, depth - 1) : h.resume();
  pad[1] = pad[0];
}

int main() {
  volatile long n = 5;
  Steps s = chatter(n);
  for (int depth = 0; !s.h.done(); ++depth)
    resume_at_depth(s.h, depth);
  s.h.destroy();
}
