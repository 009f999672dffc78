// One memset may clear both a field that never changes and the local after it.
// Fusion may rely on the first across a call, but not on the second.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/library.h"

// Leaves two bytes before the next aligned local, for the lowering's own use.
struct Padding {
  Padding() {} // NOLINT: zeros here would start the memset earlier.
  char bytes[14];
};

static long *volatile where;
static long seen;

// Recursive, so that it stays a call.
static void publish(long *p, long n) {
  where = p;
  if (n != 0) {
    publish(p, n - 1);
    publish(p, n / 2);
    where = p;
  }
}

[[gnu::noinline]] static void set_flag() { *where = 1; }

static BasicSteps<Padding, std::suspend_never> child() {
  long flags[4] = {};
  publish(flags, opaque(1));
  set_flag();
  co_await std::suspend_always{};
  seen = flags[0];
}

int main() {
  const auto h = child().h;
  h.resume();
  h.destroy();
  CHECK(seen == 1, "the flag is %ld", seen);
}
